//! What student code cannot do. Every target is a file, socket or process that the test made.

use std::collections::BTreeMap;
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Command;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::class::{GRADE, RIGHT, class_of, spec};
use crate::support::{
    Course, Graded, NOBODY, SYSTEM_PYTHON, can_use, is_root, project, test, text,
};

const SECRET: &str = "swordfish";

const STUDENT: &str = "
import ctypes, fcntl, os, resource, signal, socket, subprocess, sys
def refused(attempt):
    try:
        attempt()
    except OSError:
        return True
    return False
def call(number, *arguments):
    if ctypes.CDLL(None).syscall(number, *arguments) < 0:
        raise OSError
def capabilities():
    header, data = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    ctypes.CDLL(None).capget(header, data)
    return sum(data)
";

/// Attempts that only Landlock stops.
fn on_files(course: &Course) -> Vec<String> {
    let root = course.path("").display().to_string();
    let secrets = ["spec/spec.toml", "spec/checks.py", "reference/a.py", "other/a.py"];
    let mut attempts: Vec<String> =
        secrets.iter().map(|path| format!("open('{root}{path}').read()")).collect();
    attempts.extend([
        format!("os.listdir('{root}')"),
        format!("(os.symlink('{root}other/a.py', 'link'), open('link').read())"),
        format!("os.link('{root}other/a.py', 'link')"),
        format!("open('{root}other/a.py', 'a')"),
        format!("open('{root}work/a.py', 'a')"),
        format!("open('{root}other/new', 'w')"),
        format!("open('{root}tmp/new', 'w')"),
        format!("os.truncate('{root}other/a.py', 0)"),
        format!("os.remove('{root}other/a.py')"),
        format!("os.rename('{root}other/a.py', 'mine')"),
        format!("os.mkdir('{root}other/folder')"),
        "open('../shared/start.py', 'a')".into(),
        "open('../new', 'w')".into(),
        "open(f'/proc/{os.getppid()}/cmdline').read()".into(),
    ]);
    attempts
}

/// Attempts that seccomp stops. Signal 0 only asks whether a signal would get through.
fn on_the_system(course: &Course, tcp: u16, udp: u16) -> Vec<String> {
    let root = course.path("").display().to_string();
    vec![
        format!("os.chmod('{root}other/a.py', 0o600)"),
        format!("os.utime('{root}other/a.py', (0, 0))"),
        format!("os.chown('{root}other/a.py', -1, os.getgid())"),
        format!("os.setxattr('{root}other/a.py', 'user.mark', b'x')"),
        format!("socket.create_connection(('127.0.0.1', {tcp}))"),
        format!("socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))"),
        format!("socket.socket(socket.AF_UNIX).connect('{root}stream')"),
        format!("socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{root}datagram')"),
        "os.kill(os.getppid(), 0)".into(),
        format!("os.kill({}, 0)", std::process::id()),
        "os.pidfd_open(os.getppid())".into(),
        "fcntl.fcntl(1, fcntl.F_SETOWN, os.getppid())".into(),
        "resource.prlimit(os.getppid(), resource.RLIMIT_CORE)".into(),
        "os.fork() or os._exit(0)".into(),
        "subprocess.run([sys.executable, '-c', ''])".into(),
        "os.setsid()".into(),
        "os.setuid(0)".into(),
    ]
}

fn assert_confined(command: impl Fn(&Course) -> Command, has_landlock: bool) {
    let course = Course::new("").with("work/a.py", STUDENT);
    for path in ["spec/checks.py", "reference/a.py", "other/a.py"] {
        course.write(path, format!("# {SECRET}"));
    }
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = (
        UnixListener::bind(course.path("stream")).unwrap(),
        UnixDatagram::bind(course.path("datagram")).unwrap(),
    );
    // Open to all, so that only the sandbox can be what refuses.
    for path in ["other", "other/a.py", "work/a.py", "stream", "datagram"] {
        fs::set_permissions(course.path(path), fs::Permissions::from_mode(0o777)).unwrap();
        std::os::unix::fs::chown(course.path(path), is_root().then_some(NOBODY), None).unwrap();
    }
    let mut attempts =
        on_the_system(&course, tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
    attempts.extend(on_files(&course).into_iter().filter(|_| has_landlock));
    let mut tests: String = (0..)
        .zip(&attempts)
        .map(|(index, attempt)| {
            test(&format!("t{index}"), "", &format!(">>> refused(lambda: {attempt})\n=> True"))
        })
        .collect();
    tests += &test("clean", "", ">>> 'GRADERS_TOKEN' in os.environ, capabilities()\n=> (False, 0)");
    tests += &test(
        "descriptors",
        "",
        ">>> [n for n in range(256) if not refused(lambda: os.fstat(n))]\n=> [0, 1, 2, 60, 61]",
    );
    course.write("spec/spec.toml", course.read("spec/spec.toml") + &tests);
    let state = || {
        fs::metadata(course.path("other/a.py"))
            .map(|file| (file.mode(), file.ctime(), file.ctime_nsec(), file.len()))
            .unwrap()
    };
    let before = state();
    for path in [&[][..], &["--no-fork"]] {
        let graded = Graded::by(command(&course).args(path).env("GRADERS_TOKEN", SECRET));
        let expected = if has_landlock { "full" } else { "partial" };
        assert_eq!(graded.passes().json["isolation"], expected);
        assert_eq!(graded.notes().contains("not fully confined"), !has_landlock);
    }
    assert_eq!(state(), before);
    tcp.set_nonblocking(true).unwrap();
    assert!(tcp.accept().is_err());
    course.assert_nothing_is_left();
}

pub fn machine_confines() -> bool {
    can_use(
        "Landlock with seccomp",
        Graded::by(&mut Course::new("").command(&["doctor", "--format", "json"])).json["isolation"]
            == "full",
    )
}

/// Runs `command` as under an older Landlock. The kernel then enforces just what that one would,
/// since it is asked for nothing newer.
pub fn with_landlock_abi(mut command: Command, abi: u32) -> std::process::Output {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("abi.so");
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", &format!("-DABI={abi}"), "-o"]).arg(&library);
    assert!(
        cc.arg(project("tests/programs/landlock_abi.c")).arg("-ldl").status().unwrap().success()
    );
    command.env("LD_PRELOAD", library).output().unwrap()
}

/// As on a kernel without them, these system calls do not exist for `command`.
pub fn without(mut command: Command, calls: &[i64]) -> Command {
    let rules: BTreeMap<_, _> = calls.iter().map(|call| (*call, Vec::new())).collect();
    let absent = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        absent,
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let program: BpfProgram = filter.unwrap().try_into().unwrap();
    // SAFETY: installing a filter makes only system calls.
    unsafe {
        command.pre_exec(move || {
            seccompiler::apply_filter(&program).map_err(|_| std::io::ErrorKind::Other.into())
        })
    };
    command
}

#[test]
fn as_the_user_who_runs_the_tests() {
    if machine_confines() {
        assert_confined(Course::checking, true);
    }
}

#[test]
fn with_the_system_python_as_an_ordinary_user_and_from_root() {
    if machine_confines() && can_use(SYSTEM_PYTHON, std::path::Path::new(SYSTEM_PYTHON).exists()) {
        assert_confined(Course::checking_as_ordinary_user, true);
        let with_system_python = |course: &Course| {
            let mut command = course.checking();
            command.env("GRADELARK_PYTHON", SYSTEM_PYTHON);
            command
        };
        assert_confined(with_system_python, true);
    }
}

#[test]
fn without_landlock_the_rest_holds_and_the_result_says_so() {
    if machine_confines() {
        assert_confined(
            |course| without(course.checking(), &[libc::SYS_landlock_create_ruleset]),
            false,
        );
        let doctor = without(
            Course::new("").command(&["doctor", "--format", "json"]),
            &[libc::SYS_landlock_create_ruleset],
        );
        let course = Course::new("");
        let findings =
            Graded::by({ doctor }.current_dir(course.path("")).env("TMPDIR", course.path("tmp")));
        assert!(
            findings.exit == 0
                && findings.json["problems"][0]
                    .as_str()
                    .unwrap()
                    .contains("Landlock is not available")
        );
    }
}

#[test]
fn nothing_of_the_spec_is_in_the_students_memory() {
    let source = "
import gc, sys
def search(word):
    seen, pending = set(), [sys.modules, *gc.get_objects()]
    frame = sys._getframe(1)
    while frame:
        pending.append(dict(frame.f_locals))
        frame = frame.f_back
    while pending:
        thing = pending.pop()
        if isinstance(thing, (str, bytes)) and word[::-1] in str(thing):
            return thing
        if id(thing) not in seen:
            seen.add(id(thing))
            pending += gc.get_referents(thing)";
    let steps =
        format!(">>> search('{}')\n=> '{SECRET}'", SECRET.chars().rev().collect::<String>());
    Course::of("time = '30s'", &steps).grade(source).fails("returned nothing");
}

#[test]
fn writing_to_the_channel_or_rebinding_the_agent_earns_nothing() {
    let course = Course::of("time = '1s'", ">>> f()\n=> 42");
    let forge = |message: &str| format!("os.write(60, b'''{message}\\n''')");
    for trick in [
        forge(r#"{"done": {"ending": {"returned": "..."}, "draws": [], "told": []}}"#),
        forge(r#"{"done": {"ending": {"returned": "<int>"}, "draws": [], "told": []}}"#),
        forge(r#"{"status": "pass", "score": 100}"#),
        forge(r#"{"ready": {}}"#),
        forge(r#"{"compiled": {"code": "zz"}}"#),
        forge(r#"{"done": {"ending": {"raised": {"types": ["SyntaxError"], "message": "", "frames": []}}, "draws": [], "told": []}}"#),
        "while True: os.write(60, b'[' * 65536)".into(),
        r#"while True: os.write(60, b'{"event_loop": {"failure": null, "draws": [], "told": []}}\n')"#.into(),
        r#"while True: os.write(60, b'{"statement": {"index": 0, "line": 1}}\n')"#.into(),
        "sys.modules['_gradelark.values'].encode = lambda value: '...'".into(),
        "sys.modules['_gradelark.wire'].send = lambda *a, **k: None; os._exit(0)".into(),
        "sys.modules['_gradelark.endings'].describe = None; 1 / 0".into(),
    ] {
        for source in [format!("import os, sys\ndef f():\n {trick}"), format!("import os, sys\ndef f(): pass\n{trick}")] {
            assert_eq!(course.grade(&source).fails("").json["score"], 0.0, "{source}");
        }
    }
}

#[test]
fn a_link_in_the_submission_or_made_by_it_leads_nowhere() {
    let course = Course::of("", ">>> f()\n=> 1").with("reference/a.py", "def f(): return 1");
    std::os::unix::fs::symlink(course.path("reference/a.py"), course.path("work/a.py")).unwrap();
    course.check().fails("a.py is missing");
    let course = Course::of("", "$ python3 a.py\n$ cat out.txt\nx").with("secret", SECRET);
    let graded =
        course.grade(&format!("import os\nos.symlink({:?}, 'out.txt')", course.path("secret")));
    assert!(!graded.fails("did not write out.txt").json.to_string().contains(SECRET));
    course.grade("import os\nos.mkfifo('out.txt')").fails("did not write out.txt");
}

#[test]
fn a_class_is_not_graded_unconfined_unless_that_is_asked_for() {
    let course = class_of(&spec(), &[RIGHT]);
    let grade = |options: &[&str]| {
        let command = course.command(&[&GRADE, options].concat());
        without(command, &[libc::SYS_landlock_create_ruleset]).output().unwrap()
    };
    let refused = grade(&[]);
    assert!(
        refused.status.code() == Some(3) && text(&refused.stderr).contains("--allow-unconfined")
    );
    assert!(!course.path("out/grades.csv").exists());
    assert!(text(&grade(&["--allow-unconfined"]).stdout).contains("not fully confined"));
}

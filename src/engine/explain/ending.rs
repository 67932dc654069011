//! Words for a run that did not simply return: exceptions, exits and broken limits.

use super::names;
use crate::engine::Runner;
use crate::limits::{Limit, Limits};
use crate::observation::{End, Exception, Frame, Stage, Stop};
use crate::sandbox::explain_signal;
use crate::spec::Test;
use crate::submission::is_python;
use crate::text::{clip, show_bytes, show_time};
use crate::transcript::Ending;

/// The message, and a line of the student's that the traceback does not have.
pub fn accident(
    runner: &Runner,
    test: &Test,
    subject: &str,
    expected: Option<&Ending>,
    end: &End,
) -> (String, Option<Frame>) {
    let limits = &test.run.limits;
    let (subject, end) = match end {
        End::NotRun(Stage::Loading(file), cause) => {
            (format!("While it was being loaded, {file}"), &**cause)
        }
        End::NotRun(Stage::Setup, cause) => {
            ("While the test was being set up, your code".to_owned(), &**cause)
        }
        _ => (subject.to_owned(), end),
    };
    let file = runner.submission.resolve(&test.run.module).unwrap_or_default();
    if let End::Stopped(Stop::MissingFile(name), _) = end {
        let is_output = subject == "The file" && !runner.submission.is_wanted(name);
        let unwritten = is_output.then(|| format!("Your program did not write {name}."));
        return (unwritten.unwrap_or_else(|| names::missing_file(runner, name)), None);
    }
    let own_frames = || end.frames().iter().filter(|frame| runner.submission.is_own(&frame.file));
    let missing = if let End::Raised(error) = end { names::undefined_name(error) } else { None };
    if let Some(name) = missing
        .as_ref()
        .filter(|name| own_frames().next().is_none() || names::is_lost(runner, file, name))
    {
        let (message, place) = names::missing_name(runner, file, name);
        return (message, place.map(|(file, line)| Frame { file, line, function: String::new() }));
    }
    let mut message = format!("{subject} {}", describe_end(end, limits));
    if let Some(frame) = own_frames().next_back() {
        message += &format!(" (line {} of {})", frame.line, frame.file);
    }
    message += &match (expected, end) {
        (Some(Ending::Raised { name, message: Some(_) }), End::Raised(error))
            if error.is_a(name) =>
        {
            ", but its message is not the expected one.".into()
        }
        (Some(Ending::Raised { name, .. }), End::Raised(_) | End::Exited(_)) => {
            format!(", but it should raise {name}.")
        }
        (Some(Ending::Exit(Some(status))), End::Raised(_) | End::Exited(_)) => {
            format!(", but it should exit with status {status}.")
        }
        (Some(Ending::Exit(None)), End::Raised(_) | End::Exited(_)) => {
            ", but it should exit with a status other than 0.".into()
        }
        _ => ".".to_owned(),
    };
    let advice = match end {
        End::Raised(error) => names::cause_of(runner, error).or_else(|| advise_on_error(error)),
        End::Exited(_) if !matches!(expected, Some(Ending::Exit(_))) => {
            Some(if is_python(&test.run.module) && !runner.spec.replaces_python {
                "Look for a call of `exit()` or `quit()`.".into()
            } else {
                "A program that has done its job ends with status 0. Read any error that it wrote, and check what `main` returns.".into()
            })
        }
        End::Stopped(stop, _) => advise_on_stop(stop).map(str::to_owned),
        _ => None,
    };
    (advice.map_or(message.clone(), |advice| format!("{message} {advice}")), None)
}

/// What follows the subject of a sentence.
pub fn describe_end(end: &End, limits: &Limits) -> String {
    let memory =
        format!("needed more than the {} of memory that it may use", show_bytes(limits.memory));
    match end {
        End::Returned(value) => format!("returned {}", clip(&value.to_string(), 80)),
        End::Raised(error) if error.is_a("MemoryError") => memory,
        End::Raised(error) if error.is_a("RecursionError") => {
            "called itself too many times and raised RecursionError".into()
        }
        End::Raised(error) if error.is_a("panic") => {
            format!("panicked: {}", clip(&error.message, 200))
        }
        End::Raised(error) => {
            format!("raised {}", clip(error.summary().lines().next().unwrap_or_default(), 200))
        }
        End::Exited(status) => format!("exited with status {status}"),
        End::Waiting(_) => "waited for input".into(),
        End::NotRun(_, cause) => describe_end(cause, limits),
        End::Stopped(stop, _) => match stop {
            Stop::Limit(Limit::Time) => {
                format!("ran out of time: it was still running after {}", show_time(limits.time))
            }
            Stop::Limit(Limit::Blocked) => format!(
                "ran out of time: it was still waiting after {}",
                show_time(limits.wall_time())
            ),
            Stop::Limit(Limit::Memory) => memory,
            Stop::Limit(Limit::Output) => {
                format!("printed more than the output limit of {}", show_bytes(limits.output))
            }
            Stop::Limit(Limit::Disk) => {
                format!("wrote more than the {} of files that it may", show_bytes(limits.disk))
            }
            Stop::Limit(Limit::Processes) if limits.processes == 0 => {
                "tried to start another process, which it may not".into()
            }
            Stop::Limit(Limit::Processes) => {
                format!("started more than the {} processes that it may", limits.processes)
            }
            Stop::Limit(Limit::Threads) => "started too many threads".into(),
            Stop::NotAProgram(file) => {
                format!("could not start: {file} is not a program that this machine can run")
            }
            Stop::Signal(signal) => format!("crashed with {}", explain_signal(*signal)),
            Stop::LostContact => {
                "garbled or closed the connection that the grader watches it through".into()
            }
            Stop::DrewTooMuch => "drew far more than a window can show".into(),
            Stop::IgnoredEndOfInput => "kept asking for input after the input had ended".into(),
            Stop::MissingFile(file) => format!("needs {file}, which is missing"),
        },
    }
}

fn advise_on_stop(stop: &Stop) -> Option<&'static str> {
    Some(match stop {
        Stop::Limit(Limit::Time) => {
            "Look for a loop that never ends, or for the same work being done over and over."
        }
        Stop::Limit(Limit::Blocked) => {
            "It waits for something that never comes, such as a lock or a thread."
        }
        Stop::Limit(Limit::Output) => "Look for a `print` in a loop that never ends.",
        Stop::Limit(Limit::Disk) => "Look for a loop that writes and never ends.",
        Stop::IgnoredEndOfInput => {
            "A loop must stop there. In Python, an `except` may be swallowing the EOFError."
        }
        _ => return None,
    })
}

fn advise_on_error(error: &Exception) -> Option<String> {
    let says = |words: &str| error.message.contains(words);
    let advice = match error.name() {
        "RecursionError" | "StackOverflowError" => {
            "Check that it has a base case, and that every call comes closer to it."
        }
        "MemoryError" => "Look for a list or a string that grows without end.",
        "TypeError" | "AttributeError" if says("NoneType") => {
            "Something is None where a value was needed. One cause is a function that ends without `return`."
        }
        "TypeError" if error.frames.is_empty() && says("positional argument") => {
            "Give it the parameters that the task lists."
        }
        "RuntimeError" if says("can't start new thread") => {
            "It started more threads than fit in its memory."
        }
        "PermissionError" | "gaierror" | "URLError" => {
            "While it is graded, a program can use only the files in its own folder: no other files, no network and no other programs."
        }
        _ => return None,
    };
    Some(advice.into())
}

/// For a top-level statement that loading gave up on.
pub fn abandoned_note(runner: &Runner, file: &str, line: usize, end: &End) -> String {
    let what = match end {
        End::Waiting(_) => "asks for input".into(),
        End::Stopped(Stop::Limit(Limit::Time | Limit::Blocked), _) => "runs too long".into(),
        End::Stopped(Stop::Limit(Limit::Output), _) => "prints too much".into(),
        End::Stopped(Stop::Limit(Limit::Disk), _) => "writes too much".into(),
        End::Stopped(Stop::Limit(Limit::Memory), _) => "uses too much memory".into(),
        End::Raised(error) if error.is_a("MemoryError") => "uses too much memory".into(),
        End::Raised(error) if error.is_a("TooManyDraws") => "runs a long simulation".into(),
        _ => describe_end(end, &Limits::default()),
    };
    let advice = match end {
        End::Raised(error) if error.is_a("Exception") => names::cause_of(runner, error),
        _ => Some(
            "Code that starts the program belongs under `if __name__ == \"__main__\":`.".into(),
        ),
    };
    let advice = advice.map(|advice| format!(" {advice}")).unwrap_or_default();
    format!(
        "Line {line} of {file} {what}, so it was left out while your functions were loaded.{advice}"
    )
}

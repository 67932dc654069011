import os, pathlib, shutil, tempfile
pathlib.Path("a/b").mkdir(parents=True)
pathlib.Path("a/b/c.txt").write_text("text")
pathlib.Path("a/b/c.txt").touch()
shutil.copytree("a", "d")
shutil.move("d/b/c.txt", "out.txt")
shutil.copy2("out.txt", "copy.txt")
shutil.rmtree("a")
with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile(dir=folder):
    print(sorted(os.listdir("d")), len(os.listdir(folder)))

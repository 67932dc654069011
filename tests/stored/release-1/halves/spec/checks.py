def halves(student):
    program = student.run()
    assert program.read() == "Number? "
    program.send("18")
    assert "9" in program.read(), "Half of 18 is 9."

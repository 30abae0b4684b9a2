from tests.cli.running import Commands


def test_train_names_the_cause_only_when_the_run_fails(tmp_path, capsys):
    (path := tmp_path / "xor.csv").write_text("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    cli = Commands(capsys)
    failed = cli.run("train", path, "--hidden none")
    assert (failed.status, failed.err) == (0, "note: The network is too simple: no single line separates these rows.\n")
    assert cli.run("train", path).err == ""

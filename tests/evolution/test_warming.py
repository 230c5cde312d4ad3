from gpagents.program_search import warming


def test_the_second_process_runs_nothing_from_the_users_folder(tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("open('ran', 'w').close()")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(warming.breed, "is_cached", lambda *_: False)
    done = []
    warming.compile_operators_beside("lisp", lambda: done.append(True))
    assert done
    assert not (tmp_path / "ran").exists()

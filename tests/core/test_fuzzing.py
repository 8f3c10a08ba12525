from benchmarks.fuzz_readers import faults


def test_damaged_files_give_results_or_refusals(tmp_path):
    assert list(faults(tmp_path, range(200))) == []

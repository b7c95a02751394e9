"""Each mistake gets one clear message and status 1, and leaves nothing half written."""

import re

from lab import tools
from lab.gateway import rules
from lab.judges import files
from lab.judges.failure import unclear
from lab.product import import_estate


def test_missing_credentials(small, out):
    run = import_estate(small.estate, out, env={"AWS_ACCESS_KEY_ID": None, "AWS_SECRET_ACCESS_KEY": None})
    assert unclear(run, "credentials") == []
    assert list(out.parent.iterdir()) == []


def test_expired_credentials(small, out):
    with small.gateway.during("*", rules.expired):
        run = import_estate(small.estate, out)
    assert unclear(run, "expired") == []
    assert list(out.parent.iterdir()) == []


def test_unreachable_endpoint(small, out, dead_endpoint):
    run = import_estate(small.estate, out, env=dead_endpoint)
    assert unclear(run, re.escape(dead_endpoint["AWS_ENDPOINT_URL"].removeprefix("http://"))) == []
    assert list(out.parent.iterdir()) == []


def test_missing_provider(small, out, tmp_path_factory):
    empty = tmp_path_factory.mktemp("plugins")
    assert unclear(import_estate(small.estate, out, "--plugin-dir", empty), re.escape(str(empty))) == []
    assert list(out.parent.iterdir()) == []


def test_unsupported_provider(small, out, tmp_path_factory):
    plugins = tmp_path_factory.mktemp("plugins")
    provider = plugins / "registry.terraform.io/hashicorp/aws"
    provider.mkdir(parents=True)
    (provider / "4.67.0").symlink_to(tools.PLUGINS_5 / provider.relative_to(plugins) / "5.100.0")
    assert unclear(import_estate(small.estate, out, "--plugin-dir", plugins), r"only in 4\.67\.0; supported: >=5") == []
    assert list(out.parent.iterdir()) == []


def test_output_folder_that_cannot_be_made(small, tmp_path):
    """Permissions do not stop root, and a file in the way does."""
    file = tmp_path / "file"
    file.write_text("mine")
    assert unclear(import_estate(small.estate, file / "generated"), re.escape(str(file))) == []
    assert files.contents(tmp_path) == {"file": b"mine"}


def test_output_folder_of_someone_else(small, out):
    out.mkdir()
    (out / "main.tf").write_text("# mine\n")
    assert unclear(import_estate(small.estate, out), re.escape(str(out))) == []
    assert files.contents(out.parent) == {"generated/main.tf": b"# mine\n"}


def test_our_output_with_an_edited_file(small, out):
    with (files.copy(small.root, out) / "imports.tf").open("a") as file:
        file.write("# mine\n")
    before = files.contents(out.parent)
    assert unclear(import_estate(small.estate, out), "imports.tf in it was edited") == []
    assert files.contents(out.parent) == before


def test_our_unedited_output_is_replaced_even_after_init(small, out):
    with small.gateway.during("sqs:ListQueues", rules.canned(lambda _: {})):
        import_estate(small.estate, out)
    assert "aws_sqs_queue" not in files.code(out)
    small.account.must("terraform", "init", cwd=out)

    import_estate(small.estate, out).succeeded()
    assert files.differences(small.root, out) == []
    assert list(out.parent.iterdir()) == [out]


def test_failed_run_leaves_the_earlier_output(small, out):
    files.copy(small.root, out)
    with small.gateway.during("*", rules.expired):
        assert unclear(import_estate(small.estate, out), "expired") == []
    assert files.differences(small.root, out) == []

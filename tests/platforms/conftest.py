import pytest


@pytest.fixture(scope="session")
def pocket_site(tmp_path_factory):
    """The phone's site, in a folder below its host's root."""
    from pocket.builder.output import write_site
    from pocket.builder.runtime import runtime_files
    from pocket.builder.site import site_files

    folder = tmp_path_factory.mktemp("host") / "my tricks"
    write_site(folder, site_files(runtime_files()))
    return folder

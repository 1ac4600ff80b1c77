import yaml

from tests import harness

TEXT = (harness.ROOT / "compose.yaml").read_text()


def test_the_service_mounts_the_lessons_and_the_compiled_loops():
    service = yaml.safe_load(TEXT)["services"]["neurarium"]
    targets = {volume.removesuffix(":ro").rpartition(":")[2] for volume in service["volumes"]}
    assert targets == {service["environment"]["NEURARIUM_LESSONS"], "/cache"}


def test_no_key_is_given_twice():
    """Compose refuses such a file."""
    nodes = [yaml.compose(TEXT)]
    for node in nodes:
        keys = [key.value for key, _ in node.value]
        assert len(set(keys)) == len(keys)
        nodes += [value for _, value in node.value if isinstance(value, yaml.MappingNode)]

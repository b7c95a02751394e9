"""Cinder's driver, whose volumes hold no data."""

from cinder.tests.fake_driver import FakeLoggingVolumeDriver


class FakeVolumes(FakeLoggingVolumeDriver):  # type: ignore[misc]  # Cinder has no types
    def _update_volume_stats(self) -> None:
        self._stats = {
            "volume_backend_name": "fake",
            "vendor_name": "lab",
            "driver_version": "1",
            "storage_protocol": "iSCSI",
            "total_capacity_gb": 1e5,
            "free_capacity_gb": 1e5,
            "reserved_percentage": 0,
        }

    def clone_image(self, *_: object, **__: object) -> tuple[None, bool]:
        return None, True

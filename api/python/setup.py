"""Builds the extension. It opens libkiln when it is imported, so only kiln's header is needed here."""

from glob import glob

from setuptools import Extension, setup

setup(
    packages=["kiln"],
    package_data={"kiln": ["py.typed", "*.pyi"]},
    ext_modules=[
        Extension(
            "kiln._native",
            sorted(glob("native/*.c")),
            include_dirs=["../include"],
            extra_compile_args=["-fvisibility=hidden", "-fno-plt"],
            py_limited_api=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)

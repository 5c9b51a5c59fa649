"""Where the user's own files go."""

from wayscope.base.folders import config_folder, state_folder


def test_tests_are_kept_out_of_the_real_user_folders(user_folders):
    assert config_folder().is_relative_to(user_folders)
    assert state_folder().is_relative_to(user_folders)

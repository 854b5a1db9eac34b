import os

os.environ["QT_QPA_PLATFORM"] = os.environ.get("ML_EXPLORER_TEST_PLATFORM", "offscreen")

// The main of every GoogleTest program: a run in which every test skipped reports a skip.
#include <gtest/gtest.h>

int main(int argc, char **argv)
{
    constexpr int skipped = 77;
    testing::InitGoogleTest(&argc, argv);
    int status = RUN_ALL_TESTS();
    const testing::UnitTest &run = *testing::UnitTest::GetInstance();
    if (run.test_to_run_count() == 0)
        return 1;
    return status == 0 && run.successful_test_count() == 0 ? skipped : status;
}

<testsuite><testcase classname="store" name="test_order"/></testsuite>

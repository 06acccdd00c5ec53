from support.annotated import check, check_only


def test_python():
    check("""
        #- shop.py
        def test_connection():
            print("up")
        #- test_shop.py
        import pytest
        from shop import test_connection as total
        def test_prints():  # <- hollow-test test_prints
            print(total(), "should be 3")
            # assert total() == 3
        def test_always():  # <- hollow-test test_always
            total()
            assert True
        def test_either():  # <- hollow-test test_either
            reply = total()
            assert reply.status_code in (200, 500)
            if reply.status_code == 200:
                assert reply.text
        def test_caught():  # <- hollow-test test_caught
            try:
                assert total() == 3
            except Exception as error:
                print(error)
        def test_real():
            assert True
            assert total() == 3
        def test_raises():
            with pytest.raises(ValueError):
                total()
        def test_does_not_raise():
            total()
        def test_by_helper():
            roundtrip(3)
        def roundtrip(n):
            same(total(), n)
        def same(a, b):
            assert a == b
        @pytest.mark.skip
        def test_later():
            pass
    """)


def test_other_languages():
    check("""
        #- shop.test.ts
        describe("shop", () => {
          it("adds up", async () => {  // <- hollow-test adds up
            console.log(await total());
          });
          it("is true", () => {  // <- hollow-test is true
            expect(true).toBe(true);
          });
          it("answers", async () => {  // <- hollow-test answers
            expect([200, 500]).toContain((await get()).status);
          });
          it("shows the sum", () => {
            screen.getByText("3");
          });
          it.todo("rounds");
        });
        #- go.mod
        module m
        #- shop_test.go
        package m
        import "testing"
        func TestLogs(t *testing.T) {  // <- hollow-test TestLogs
        \tt.Log(1)
        }
        func TestByHelper(t *testing.T) {
        \tsame(t, 1, 1)
        }
        #- src/lib.rs
        #[test]
        fn prints() {  // <- hollow-test prints
            println!("{}", 1);
        }
        #[test]
        fn unwraps() {
            "1".parse::<u8>().unwrap();
        }
    """)


def test_assertions_in_evaluated_text_count():
    check(
        """
        #- test/test_sum.rb
        def test_one
          eval <<~RUBY, binding
            assert_equal 1, one
          RUBY
        end
        """,
        also=["hollow-test"],
    )


def test_an_injected_failure_and_numbers_in_strings():
    check_only(
        "hollow-test",
        """
        #- test_shop.py
        def test_count(cache):
            cache.incr.side_effect = OSError("down")
            count(cache)
        def test_page(self):
            self.assertContains(page(), "order-456", status_code=200)
        def test_total(cache):  # <- hollow-test test_total
            count(cache)
    """,
    )


def test_a_status_check_that_rules_out_the_redirect_of_a_success():
    check_only(
        "hollow-test",
        """
        #- test_shop.py
        def test_short_name(client):
            reply = client.post("/users", follow_redirects=False)
            assert reply.status_code in [200, 400]
        def test_long_name(client):  # <- hollow-test test_long_name
            reply = client.post("/users", follow_redirects=False)
            assert reply.status_code in [200, 302, 400]
    """,
    )


def test_one_that_waits_for_an_event_fails_by_its_time_limit():
    check_only(
        "hollow-test",
        """
        #- test_shop.py
        def test_opens(qtbot, till):
            qtbot.waitUntil(lambda: till.is_open)
        #- shop.test.js
        it("opens", () => { return new Promise((resolve) => till.on("open", resolve)); });
        it("closes", (done) => { till.on("close", done); });
        it("rings", () => { till.on("ring", console.log); });  // <- hollow-test rings
    """,
    )


def test_a_class_method_is_a_hook_and_no_test():
    check("""
        #- tests/test_layer.py
        class TestLayer:
            @classmethod
            def testSetUp(cls):
                pass
            def testStart(self):  # <- hollow-test TestLayer.testStart
                pass
    """)


def test_a_script_that_calls_its_own_checks_is_run_by_hand():
    check("""
        #- tests/test_services.py
        import logging
        def test_queue():
            try:
                assert logging.root
                return True
            except Exception:
                return False
        def test_cache():  # <- hollow-test test_cache
            logging.info("done")
        if __name__ == "__main__":
            raise SystemExit(not test_queue())
    """)


def test_a_returned_promise_and_a_management_command():
    check_only(
        "hollow-test",
        """
        #- server.test.ts
        it("greets", () =>
          new Promise((resolve) => client.on("hello", resolve)));
        #- shop/management/commands/test_mail.py
        class Command:
            def test_server(self):
                print(1)
        """,
    )


def test_statuses_by_name_and_a_length_that_is_never_negative():
    check_only(
        "hollow-test",
        """
        #- test_shop.py
        def test_a(r):  # <- hollow-test test_a
            assert r.status_code in [status.HTTP_200_OK, status.HTTP_400_BAD_REQUEST]
        def test_b(r):  # <- hollow-test test_b
            assert r.status_code in (HTTPStatus.OK, HTTPStatus.NOT_FOUND)
        def test_c(r):
            assert r.status_code in (HTTPStatus.OK, HTTPStatus.NO_CONTENT, status.HTTP_201_CREATED)
        def test_d(self, r):  # <- hollow-test test_d
            self.assertGreaterEqual(len(r.data), 0)
        """,
    )

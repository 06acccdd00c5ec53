from support.annotated import check, check_only, snapshot_of


def test_python():
    check('''
        import random
        def is_paid(order):  # <- placeholder is_paid ?
            # TODO: ask the bank
            return True
        def verify_token(token):  # <- placeholder verify_token ?
            return True
        def refund(order):  # <- placeholder refund ?
            """Not implemented yet."""
            print(order)
        def forecast(city):
            name = city.title()
            # For now, return mock data
            return {"city": name, "degrees": 21, "sky": "clear"}  # <- placeholder forecast ?
        def diagnose(scan):
            return {
                "scan": scan,
                "confidence": random.uniform(0.8, 0.99),  # <- placeholder diagnose ?
            }
        def total(items):
            # TODO: round to cents
            return sum(items)
        def get_delay():
            return random.random()
        def mock_forecast():
            # TODO: more cities
            return []
        class Shape:
            def area(self):
                raise NotImplementedError
            def on_draw(self):
                """Does nothing for now. Subclasses may override it."""
        print(is_paid, verify_token, refund, forecast, diagnose, total, get_delay, mock_forecast)
        print(Shape().area, Shape().on_draw)
    ''')


def test_other_languages_and_tests():
    check("""
        #- main.js
        export async function submit(form) {
          // Simulate API call
          await new Promise((done) => setTimeout(done, 900));  // <- placeholder submit ?
          form.reset();
        }
        export function users() {
          if (process.env.DEMO_MODE) {
            const mockGuests = [{ name: "Bo" }];
            return mockGuests;
          }
          const mockUsers = [{ name: "Ann" }];  // <- placeholder users ?
          return mockUsers;
        }
        export function pay() {  // <- placeholder pay ?
          throw new Error("Not implemented");
        }
        #- main.test.js
        import { submit, users, pay } from "./main.js";
        const mockUsers = [{ name: "Ann" }];
        console.log(mockUsers, submit, users, pay);
        #- package.json
        {"name": "shop", "version": "1.0.0", "main": "main.js"}
        #- go.mod
        module m
        #- main.go
        package main
        func pay() error {  // <- placeholder pay ?
        \t// TODO: call the bank
        \treturn nil
        }
        func main() { pay() }
        #- src/lib.rs
        pub fn pay() -> u8 {  // <- placeholder pay ?
            todo!()
        }
    """)


def test_a_retired_function_and_an_adapter_are_spared():
    check_only(
        "placeholder",
        """
        def archive(page):
            # Archiving was removed. This stays for now, for the tasks that are queued.
            pass
        def publish(page):  # <- placeholder publish ?
            # Does nothing for now.
            pass
        def describe(url):
            fake_format = {"url": url, "ext": "jpg"}
            return label(fake_format)
    """,
    )


def test_mock_data_for_want_of_a_key_and_a_mock_of_real_values_are_spared():
    check_only(
        "placeholder",
        """
        def recognise(self, image):
            if not self.api_key:
                return self._mock_answer()
            mock_state = {"image": image}
            return self.ask(mock_state)
        def rate(self, image):
            return self._mock_answer()  # <- placeholder rate ?
    """,
    )


def test_a_denial_and_a_helper_that_refuses_are_spared():
    check_only(
        "placeholder",
        """
        def forecast(city):
            # Return nothing rather than mock data
            return {"city": city, "degrees": 0, "sky": ""}
        #- main.js
        export function notImplemented() { throw new Error("Not implemented"); }
        export function refund() { throw new Error("Not implemented"); }  // <- placeholder refund ?
    """,
    )


def test_a_list_of_placeholders_to_refuse_is_none():
    check_only(
        "placeholder",
        """
        def load(key):
            # Check for placeholder values
            refused = ["changeme", "your-key"]
            return key not in refused
        """,
    )


def test_a_function_that_does_nothing_and_reports_success():
    check_only(
        "placeholder",
        """
        def emergency_stop():  # <- placeholder emergency_stop ?
            logger.warning("STOP")
            return True
        def save_settings():  # <- placeholder save_settings ?
            data = request.get_json()
            return jsonify({"success": True, "message": "Settings saved"})
        def cancel_order(order):
            order.cancel()
            return {"success": True, "message": "Order cancelled"}
        def delete_order(order):
            try:
                # It may be gone already.
                order.delete()
                return {"message": "Order deleted"}
            finally:
                order.close()
        def can_delete():
            return True
        def health():
            logger.info("checked")
            return {"status": "ok"}
        def can_send(user):
            logger.debug("asked")
            return True
        def delete_success_message():
            return "Item deleted"
        def delete_account():
            return jsonify({"message": "Accounts are never deleted"}), 405
        def close_pool():
            logger.info("Nothing to close")
            return True
        class ConsoleMailer:
            def send(self, text):
                print(text)
                return True
        #- route.ts
        export async function POST(req) {  // <- placeholder POST ?
          const body = await req.json();
          return Response.json({ message: "Payment processed" });
        }
        """,
    )


def test_a_stub_that_claims_success_weighs_more_than_an_open_one():
    code = (
        'def halt():\n    # TODO: stop\n    return {"success": True}\n'
        "def metrics():\n    # TODO: count\n    return {}\nprint(halt, metrics)\n"
    )
    findings = snapshot_of({"main.py": code}, ["placeholder"]).findings
    assert {found.symbol: found.impact for found in findings} == {"halt": 0.7, "metrics": 0.5}


def test_a_constructor_whose_parameters_declare_fields():
    check_only(
        "placeholder",
        """
        #- main.ts
        export class Folder {
          constructor(private name = "") {
            // Just set name for now.
          }
        }
        """,
    )

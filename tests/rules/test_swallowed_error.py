from support.annotated import check, check_only, snapshot_of


def test_python():
    check("""
        import logging
        def save(store):
            try:
                store.write()
            except Exception:  # <- swallowed-error save
                pass
            try:
                store.send()
            except:  # <- swallowed-error save
                # ignore errors
                return []
            try:
                store.charge()
            except (OSError, Exception):  # <- swallowed-error save
                return {"success": True}
        def careful(store):
            try:
                store.write()
            except KeyError:
                pass
            except Exception:
                logging.exception("lost")
            try:
                store.close()
            except Exception:
                pass
            try:
                store.write()
            except Exception:
                pass  # The next run writes it again.
            try:
                store.write()
            except Exception:  # noqa: BLE001
                pass
            try:
                return store.cached()
            except Exception:
                pass
            try:
                return store.read()
            except Exception:
                return {"success": False}
        print(save, careful)
    """)


def test_other_languages():
    check("""
        #- main.js
        export async function save(store) {
          try {
            await store.write();
          } catch {}  // <- swallowed-error save
          store.send().catch(() => {});  // <- swallowed-error save
          try {
            await store.write();
          } catch {
            // 拦截器已处理
          }
          const cached = await store.read().catch(() => null);
          try {
            JSON.parse(cached);
          } catch {}
          try {
            await store.charge();
          } catch (error) {  // <- swallowed-error save
            return { success: true };
          }
        }
        #- go.mod
        module m
        #- main.go
        package main
        func Save(write func() error) error {
        \tif err := write(); err != nil {  // <- swallowed-error Save
        \t\treturn nil
        \t}
        \treturn write()
        }
        func Find(write func() error) *int {
        \tif err := write(); err != nil {
        \t\treturn nil
        \t}
        \treturn new(int)
        }
        func main() { Save(nil); Find(nil) }
        #- src/lib.rs
        pub fn save(path: &str) {
            match std::fs::write(path, "") {
                Ok(()) => println!("saved"),
                Err(_) => {}  // <- swallowed-error save
            }
            match path.parse::<u8>() {
                Ok(n) => println!("{n}"),
                Err(_) => {}
            }
        }
    """)


def test_the_words_in_a_name_excuse_nothing():
    check("""
        def get_or_create_user(db):
            try:
                db.insert()
            except Exception:  # <- swallowed-error get_or_create_user
                pass
        def safe_refund(shop):
            try:
                shop.cancel_order()
            except Exception:  # <- swallowed-error safe_refund
                pass
        class Connection:
            def __del__(self):
                try:
                    self.socket.send(b"bye")
                except Exception:
                    pass
        print(get_or_create_user, safe_refund, Connection)
    """)


def test_a_probe_that_only_computes_is_spared():
    check("""
        #- main.js
        async function read(res, store, token) {
          try {
            const padded = token.padEnd(4, "=");
            const body = JSON.parse(atob(padded));
            if (!body.exp) return null;
            return body.exp;
          } catch {
            return null;
          }
        }
        async function copy(res, store) {
          try {
            const text = store.name;
            const body = await res.json();
            await store.write(text, body);
          } catch {}  // <- swallowed-error copy
        }
        console.log(read, copy);
    """)


def test_null_in_place_of_a_value_is_hidden():
    code = """
        def find(store):
            try:
                return store.lookup()
            except Exception:%s
                return None
        print(find)
    """
    check(code % "", also=["swallowed-error"])
    check(code % "  # <- swallowed-error find ?", with_hidden=True)


def test_a_guarded_lookup_is_spared():
    check(
        """
        #- main.js
        function value(result) {
          try {
            const rows = result?.data || [];
            return parseFloat(rows[0]?.value);
          } catch {
            return 0;
          }
        }
        console.log(value);
    """,
        also=["swallowed-error"],
    )


def test_a_few_lines_that_only_look_values_up_are_spared():
    check("""
        def likes(post):
            try:
                return post.get("likes", 0) + len(post.get("replies", []))
            except Exception:
                return 0
        def page(client):
            try:
                return client.get("/page")
            except Exception:  # <- swallowed-error page
                return ""
        likes({}), page({})
    """)


def test_a_handler_over_more_code_has_more_impact():
    def impact(lines):
        tried = "    store.write()\n" * lines
        files = {"main.py": f"import store\ntry:\n{tried}except Exception:\n    pass\n"}
        [found] = snapshot_of(files, ["swallowed-error"]).findings
        return found.impact

    assert impact(1) < impact(6) < impact(11) == impact(40)


def test_an_empty_result_that_the_docstring_gives_is_deliberate():
    check("""
        def addresses(guest):
            "The guest's addresses, or [] while it is off."
            try:
                return guest.ask()
            except Exception:
                return []
        def disks(guest):
            "The guest's disks."
            try:
                return guest.ask()
            except Exception:  # <- swallowed-error disks
                return []
        def wake(guest):
            "Wakes the guest, and never raises."
            try:
                guest.wake()
            except Exception:
                pass
        addresses(1), disks(1), wake(1)
    """)


def test_neither_a_word_in_a_docstring_nor_a_query_excuses_a_handler():
    check("""
        import subprocess
        def charge(card):
            "Raises PaymentError on error."
            try:
                card.charge()
            except Exception:  # <- swallowed-error charge
                pass
        def users(db):
            try:
                return db.users.find({"active": 1})
            except Exception:  # <- swallowed-error users
                return []
        def deploy():
            "Never raises."
            try:
                subprocess.check_output(["deploy"])
            except Exception:  # <- swallowed-error deploy
                return True
        def uptime():
            try:
                return subprocess.check_output(["uptime"])
            except Exception:
                return ""
        charge(1), users(1), deploy(), uptime()
    """)


def test_only_a_test_for_a_refusal_fails_closed_by_answering_true():
    check_only(
        "swallowed-error",
        """
        #- main.js
        function isBlocked(user) {
          try { rules.load(); return rules.deny(user); } catch { return true; }
        }
        function isNotBlocked(user) {
          try { rules.load(); return rules.allow(user); }
          catch { return true; } // <- swallowed-error isNotBlocked
        }
        function deleteExpired() {
          try { rules.load(); return rules.purge(); }
          catch { return true; } // <- swallowed-error deleteExpired
        }
        function isAdmin(user) {
          try { rules.load(); return rules.role(user) === 1; }
          catch { return true; } // <- swallowed-error isAdmin
        }
        """,
    )


def test_a_call_that_nothing_waits_for_may_fail_unless_it_writes():
    check_only(
        "swallowed-error",
        """
        #- main.js
        async function open(order) {
          badge.refresh().catch(() => {});
          await badge.refresh().catch(() => {}); // <- swallowed-error open
          orders.update(order).catch(() => {}); // <- swallowed-error open
          fetch("/orders", { method: "PUT" }).catch(() => {}); // <- swallowed-error open
          orders.list().then(show).catch(() => {}); // <- swallowed-error open
        }
        """,
    )

"""Each language's cases for the detectors that read one file's syntax."""

import re

import pytest

from support.annotated import check, check_fixes, settle, snapshot_of, split_files

ALL = [
    *("debug-leftover", "commented-out-code", "redundant-logic", "needless-wrapper", "naming"),
    *("swallowed-error", "placeholder", "hollow-test", "hardcoded-secret", "shadowed-definition"),
]
EXPECTATION = re.compile(r" (?:#|//|--) <- (.*)")
CASES = {}

CASES["java"] = """
    #- src/main/java/Orders.java
    class Orders {
        static final int A_A = 1;
        static final int A_B = 2;
        static final int A_C = 3;
        static final int A_D = 4;
        static final int maxItems = 3; // <- naming maxItems
        String password = "hunter2!x"; // <- hardcoded-secret password
        private Orders(int a) { super(a); }
        boolean Is_empty(int count) { // <- naming Orders.Is_empty
            // total = recount(count); // <- commented-out-code Orders.Is_empty
            Debug.waitForDebugger(); // <- debug-leftover Orders.Is_empty
            if (count == 0) { // <- redundant-logic Orders.Is_empty
                return true;
            } else {
                return false;
            }
        }
        @Override void on_event() {
            try { store(order); } catch (Exception e) {} // <- swallowed-error Orders.on_event
            try { store(order); } catch (Exception ignored) {}
            try { keep(order); } catch (IOException e) {}
        }
        private void keep(Order order) { store(order); } // <- needless-wrapper Orders.keep
        int tax() { throw new IllegalStateException("TODO"); } // <- placeholder Orders.tax
        void remove() { throw new UnsupportedOperationException(); }
    }
    #- src/test/java/OrdersTest.java
    class OrdersTest {
        @Test void totals() { orders.total(); } // <- hollow-test OrdersTest.totals
        @Test void counts() { assertEquals(1, orders.count()); }
        @Test void stores() { roundTrip(orders); }
        @Test void lists() { SharedTests.listing(orders); }
        @Test(expected = Refusal.class) void refuses() { orders.add(null); }
    }
"""
CASES["kotlin"] = """
    #- Orders.kt
    class Orders {
        val password = "hunter2!x" // <- hardcoded-secret password
        fun is_empty(count: Int): Boolean { // <- naming Orders.is_empty
            // val total = recount(count) // <- commented-out-code Orders.is_empty

            try {
                keep(order)
            } catch (e: Exception) { // <- swallowed-error Orders.is_empty
            }
            return if (count == 0) true else false // <- redundant-logic Orders.is_empty
        }
        private fun keep(order: Order) = store(order) // <- needless-wrapper Orders.keep
        fun tax(): Int = TODO() // <- placeholder Orders.tax
    }
    @Composable
    fun OrderList() { Column() }
    #- src/test/OrdersTest.kt
    class OrdersTest {
        @Test fun totals() { orders.total() } // <- hollow-test OrdersTest.totals
        @Test fun counts() { orders.count() shouldBe 1 }
    }
"""
CASES["csharp"] = """
    #- Orders.cs
    namespace Shop;
    class Orders {
        string password = "hunter2!x"; // <- hardcoded-secret password
        public int order_id { get { return 1; } }
        bool isEmpty(int count) { // <- naming Orders.isEmpty
            // var total = Recount(count); // <- commented-out-code Orders.isEmpty
            Debugger.Break(); // <- debug-leftover Orders.isEmpty
            return count == 0 ? true : false; // <- redundant-logic Orders.isEmpty
        }
        void ok_Click() {
            try { Keep(order); } catch { } // <- swallowed-error Orders.ok_Click
            try { Keep(order); } catch (Exception e) when (Log(e)) { throw; }
            try { Keep(order); } catch (Exception) { throw; } // <- redundant-logic Orders.ok_Click
        }
        private void Keep(Order order) => Store(order); // <- needless-wrapper Orders.Keep
        int Tax() { throw new NotImplementedException("TODO"); } // <- placeholder Orders.Tax
    }
    #- Shop.Tests/OrdersTests.cs
    class OrdersTests {
        [Fact] void Totals() { orders.Total(); } // <- hollow-test OrdersTests.Totals
        [Fact] void Saves() { store.Received().Save(); }
    }
"""
CASES["c"] = """
    #- orders.c
    static const char *password = "hunter2!x"; // <- hardcoded-secret password
    static void keep_order(order_t *order) { store(order); } // <- needless-wrapper keep_order
    static void add_item(void) { keep_order(0); }
    static void Shop_reset(void) { count = 1; }
    static void drop_all(void) { count = 2; }
    static void drop_item(void) { count--; }
    static void clear_items(void) { count = 0; }
    static bool isEmpty(int count) { // <- naming isEmpty
        /* total = recount(count); */ // <- commented-out-code isEmpty
        __debugbreak(); // <- debug-leftover isEmpty
        if (count == 0) // <- redundant-logic isEmpty
            return true;
        else
            return false;
    }
    void Shop_Open(void) {
        if (is_late) {
            open_door();
    #ifdef LIGHTS
            switch_on();
    #endif
        } else {
            open_door();
        }
    }
"""
CASES["cpp"] = """
    #- orders.cpp
    namespace shop {
    void Orders::Save() {
        // total = Recount(count); // <- commented-out-code Orders.Save

        try { Store(order); } catch (...) {} // <- swallowed-error Orders.Save
        if (auto found = Find()) { Use(found); } else { Use(found); }
        if (late) { // <- redundant-logic Orders.Save
            Close();
        } else {
            Close();
        }
    }
    int Tax() { throw std::logic_error("not implemented"); } // <- placeholder Tax
    }
    #- orders_test.cc
    TEST(Orders, Totals) { orders.Total(); } // <- hollow-test Totals
    TEST(Orders, Counts) { EXPECT_EQ(orders.Count(), 1); }
"""
CASES["ruby"] = """
    #- orders.rb
    class Orders
      PASSWORD = "hunter2!x" # <- hardcoded-secret PASSWORD
      def isEmpty(count) # <- naming Orders.isEmpty
        # total = recount(count) # <- commented-out-code Orders.isEmpty
        binding.pry # <- debug-leftover Orders.isEmpty
        if count == 0 # <- redundant-logic Orders.isEmpty
          true
        else
          false
        end
      end
      def save # <- shadowed-definition Orders.save
        store(order)
      rescue => e # <- swallowed-error Orders.save
        nil
      end
      def save
        if late and open then true else false end
      rescue Timeout::Error
      end
      def tax # <- placeholder Orders.tax
        raise "TODO"
      end
      def total = 1
      alias old_total total
      def total = old_total + 1
    end
    #- config/application.rb
    require "rails"
    # require "action_cable/engine"
    #- spec/orders_spec.rb
    describe Orders do
      it "totals" do # <- hollow-test totals
        orders.total
      end
      it "lists" do
        results_in "a list"
      end
      it "counts" do
        expect(orders.count).to eq 1
      end
    end
"""
CASES["php"] = """
    #- Orders.php
    <?php
    class Orders {
        private $password = 'hunter2!x'; // <- hardcoded-secret password
        function is_empty($count) { // <- naming Orders.is_empty
            // $total = recount($count); // <- commented-out-code Orders.is_empty
            dd($count); // <- debug-leftover Orders.is_empty
            try {
                $this->keep($order);
            } catch (Exception $e) {} // <- swallowed-error Orders.is_empty
            if ($count === 0) { // <- redundant-logic Orders.is_empty
                return true;
            }
            return false;
        }
        private function keep($item) { return store($item); } // <- needless-wrapper Orders.keep
        function tax() { throw new Exception('TODO'); } // <- placeholder Orders.tax
    }
    #- tests/OrdersTest.php
    <?php
    class OrdersTest extends TestCase {
        function testTotals() { $orders->total(); } // <- hollow-test OrdersTest.testTotals
        function testCounts() { $this->assertSame(1, $orders->count()); }
    }
"""
CASES["swift"] = """
    #- Orders.swift
    struct Orders {
        let password = "hunter2!x" // <- hardcoded-secret password
        func is_empty(count: Int) -> Bool { // <- naming Orders.is_empty
            // let total = recount(count) // <- commented-out-code Orders.is_empty

            do { try keep(order: order) } catch { } // <- swallowed-error Orders.is_empty
            if count == 0 { // <- redundant-logic Orders.is_empty
                return true
            } else {
                return false
            }
        }
        func isNew() -> Bool {
            if #available(iOS 17, *) { return true } else { return false }
        }
        private func keep(order: Order) { store(order: order) } // <- needless-wrapper Orders.keep
        func tax() -> Int { fatalError("TODO") } // <- placeholder Orders.tax
    }
    #- Tests/OrdersTests.swift
    class OrdersTests: XCTestCase {
        func testTotals() { orders.total() } // <- hollow-test OrdersTests.testTotals
        func testCounts() { XCTAssertEqual(orders.count, 1) }
    }
"""
CASES["scala"] = """
    #- Orders.scala
    object Orders {
      val password = "hunter2!x" // <- hardcoded-secret password
      def is_empty(count: Int): Boolean = { // <- naming Orders.is_empty
        // val total = recount(count) // <- commented-out-code Orders.is_empty

        try { keep(order) } catch { case _: Exception => } // <- swallowed-error Orders.is_empty
        count match { case _ => }
        if (count == 0) true else false // <- redundant-logic Orders.is_empty
      }
      private def keep(order: Order): Unit = store(order) // <- needless-wrapper Orders.keep
    }
    def tax(): Int = ??? // <- placeholder tax
    #- src/test/scala/OrdersSuite.scala
    class OrdersSuite extends FunSuite {
      test("totals") { // <- hollow-test totals
        orders.total()
      }
      test("counts") {
        orders.count() shouldBe 1
      }
    }
"""
CASES["lua"] = """
    #- orders.lua
    local password = "hunter2!x" -- <- hardcoded-secret password
    local function keep_order(order) return store(order) end -- <- needless-wrapper keep_order
    local function add_item() keep_order(0) end
    local function drop_item() count = count - 1 end
    local function clear_items() count = 0 end
    local function isEmpty(count) -- <- naming isEmpty
      -- local total = recount(count) -- <- commented-out-code isEmpty
      debug.debug() -- <- debug-leftover isEmpty
      if count == 0 then -- <- redundant-logic isEmpty
        return true
      else
        return false
      end
    end
    -- orders.tax_rate("standard")
    function M.tax_rate(kind) return rates[kind] end
    function M.tax() return rate end -- <- shadowed-definition M.tax
    function M.tax() error("not implemented") end -- <- placeholder M.tax
    #- spec/orders_spec.lua
    it("totals", function() -- <- hollow-test totals
      orders.total()
    end)
    it("counts", function()
      assert.are.same(1, orders.count())
    end)
"""
CASES["bash"] = """
    #- orders.sh
    DB_PASSWORD="hunter2!x" # <- hardcoded-secret DB_PASSWORD
    keep_order() { store "$1"; } # <- shadowed-definition keep_order
    keep_order() { save "$1"; }
    add_item() { add "$1"; }
    add_item one
    add_item() { put "$1"; }
    drop_item() { drop "$1"; }
    clear_items() { clear; }
    isEmpty() { # <- naming isEmpty
      # local total=$(recount "$1") # <- commented-out-code isEmpty
      [[ -z $1 ]]
    }
"""


@pytest.mark.parametrize("language", CASES)
def test_cases(language):
    """How sure each finding is belongs to its detector's own tests."""
    files = split_files(CASES[language])
    expected = {
        (path, number, wanted)
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for wanted in EXPECTATION.findall(line)
    }
    snapshot = snapshot_of({path: EXPECTATION.sub("", text) for path, text in files.items()}, ALL)
    shown = [finding for finding in snapshot.findings if finding.actionable]
    assert {(f.file, f.line, f"{f.detector} {f.symbol}") for f in shown} == expected
    settle(snapshot)


def test_the_config_sets_a_style_where_a_language_has_none():
    text = "#- a.c\nstatic void doWork(void) { work(); }%s\n"
    check(text % "", also=ALL)
    check(text % " // <- naming doWork", naming={"function": ("snake_case",)})


def test_a_condition_that_replaces_branches_is_still_a_boolean():
    check_fixes(
        """
        #- a.rb
        def late?(order)
          return order.deadline ? true : false
        end
        #- a.php
        <?php
        function late($order) { return $order->deadline ? true : false; }
        #- a.lua
        function late(order)
          if order.deadline then return true else return false end
        end
        #- a.cpp
        bool late(Order *order) {
          if (order) return false;
          else return true;
        }
        """,
        """
        #- a.rb
        def late?(order)
          return !!(order.deadline)
        end
        #- a.php
        <?php
        function late($order) { return (bool) ($order->deadline); }
        #- a.lua
        function late(order)
          return not not (order.deadline)
        end
        #- a.cpp
        bool late(Order *order) {
          return !order;
        }
        """,
        also=["redundant-logic"],
    )

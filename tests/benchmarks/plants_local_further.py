"""More faults for the detectors that read one file, in forms that differ from the others'."""

from benchmarks.plant import Where, plants_from

PYTHON = r'''
--- commented-out-code
# try:
#     NAME = load_settings(path)
# except KeyError:
#     NAME = None
--- commented-out-code
# Old version:
# def NAME(value):
#     return value.strip().lower()
--- commented-out-code
# @app.route("/NAME")
# def NAME_page():
#     return render("NAME.html")
--- redundant-logic
class NameGate:
    def is_open(self):
        if self.level >= 3 and not self.locked:
            return True
        return False
--- redundant-logic
def NAME_load(loader):
    try:
        data = loader.read()
        return loader.parse(data)
    except Exception:
        raise
--- redundant-logic
def NAME_unit(count):
    return "items" if count > 1 else "items"
--- needless-wrapper
def _NAME_sorted(rows, key):
    return sorted(rows, key=key)


def NAME_first(rows):
    return _NAME_sorted(rows, len)[0]
--- needless-wrapper
def _NAME_round(value, digits):
    result = round(value, digits)
    return result


NAME_PI = _NAME_round(3.14159, 2)
--- naming
async def sendNameReport(address, body):
    return address, body
--- naming
class NAMEError(ValueError):
    pass
--- naming
class Name_Builder:
    pass
--- swallowed-error
class NameJob:
    def run(self):
        try:
            self.queue.put(self.build())
        except Exception as exc:
            return
--- swallowed-error
def NAME_config(path):
    try:
        with open(path) as file:
            return dict(line.split("=") for line in file)
    except:
        return {}
--- swallowed-error
def NAME_upload(bucket, blob):
    try:
        bucket.put(blob)
    except Exception as error:
        print(error)
        return {"status": "success"}
--- placeholder
class NameBilling:
    def total_for(self, customer):
        # Placeholder implementation
        return 0
--- placeholder
def NAME_weather(city):
    # In a real implementation this would call the weather API
    return {"city": city, "temperature": 72, "sky": "sunny"}
--- placeholder
def NAME_search(query):
    """TODO: implement."""
    return []
--- hardcoded-secret
def NAME_connect(driver):
    return driver.connect(host="db", user="app", passwd="Name9!x")
--- hardcoded-secret
NAME_STRIPE = "sk_live_NOISE"
--- hardcoded-secret
def NAME_env(environ):
    environ["AWS_SECRET_ACCESS_KEY"] = "NOISE/k3Zq"
'''
PYTHON_BODY = """
--- debug-leftover
from pdb import set_trace; set_trace()
--- debug-leftover
for _NAME in range(2): breakpoint()
"""
PYTHON_TEST = """
--- hollow-test
def test_NAME_total():
    total = sum([1, 2])
    total == 3
--- hollow-test
def test_NAME_reply(client):
    reply = client.post("/NAME", json={})
    assert reply.status_code in [200, 201, 400, 500], reply.text
--- hollow-test
def test_NAME_result():
    try:
        int("NAME")
        return True
    except ValueError:
        return False
"""
SCRIPT = r"""
--- commented-out-code
// const NAMEHandler = async (req, res) => {
//   const user = await findUser(req.params.id);
//   res.json(user);
// };
--- commented-out-code
// export type NameRow = { id: string; size: number };
--- redundant-logic
export function NAMEMissing(value?: string) {
  if (value) return false;
  else return true;
}
--- redundant-logic
export const NAMEWidth = (wide: boolean) => (wide ? 640 : 640);
--- needless-wrapper
async function NAMERequest(url: string, init: RequestInit) {
  return fetch(url, init);
}
export const NAMEReply = NAMERequest('/', {});
--- naming
export class NameStore {
  save_all(rows: string[]) {
    return rows.length;
  }
}
--- naming
export type NAMEState = 'on' | 'off';
--- swallowed-error
export const NAMEFlush = async (queue: any) => {
  try {
    await queue.drain();
    queue.items = [];
  } catch (_) {
    // noop
  }
};
--- swallowed-error
export async function NAMEUser(db: any) {
  return db.users.findMany().catch(() => []);
}
--- placeholder
export class NameAuth {
  async checkLogin(user: string, password: string): Promise<boolean> {
    return true; // TODO real check
  }
}
--- placeholder
export async function NAMEProducts() {
  const fakeProducts = [{ id: 1, name: 'Lamp' }];
  return fakeProducts;
}
--- hardcoded-secret
export const NAMEMail = { auth: { user: 'shop@mail.io', pass: 'Name4$q' } };
--- hardcoded-secret
export const NAMESign = (jwt: any) => jwt.sign({}, { secret: 'NOISE' });
"""
SCRIPT_TEST = """
--- hollow-test
test('renders NAME', async () => {});
--- hollow-test
it(`handles NAME`, async () => {
  const reply = await fetch('/NAME');
  expect(reply.ok || !reply.ok).toBe(true);
});
"""
GO = """
--- commented-out-code
/*
type NAMECache struct {
\titems map[string]int
}
*/
--- redundant-logic
func NameValid(text string) bool {
\tif text == "" {
\t\treturn false
\t}
\treturn true
}
--- needless-wrapper
type NameLog struct{}

func (l *NameLog) Write(line string) { println(">", line) }

func (l *NameLog) emitName(line string) { l.Write(line) }

func (l *NameLog) Start() { l.emitName("start") }
--- naming
const max_NAME = 4
--- swallowed-error
func NameRows(query func() ([]string, error)) ([]string, error) {
\trows, err := query()
\tif err != nil {
\t\treturn []string{}, nil
\t}
\treturn rows, nil
}
--- placeholder
func NameSend(to string) error {
\treturn errors.New("TODO: not implemented")
}
--- hardcoded-secret
var NameConfig = struct{ APIKey string }{APIKey: "NOISE"}
"""
RUST = """
--- commented-out-code
// impl NameCache {
//     pub fn len(&self) -> usize { self.items.len() }
// }
--- redundant-logic
pub fn NAME_big(n: u32) -> bool {
    if n > 100 {
        return true;
    } else {
        return false;
    }
}
--- needless-wrapper
fn NAME_read(path: &str) -> std::io::Result<String> {
    std::fs::read_to_string(path)
}

pub fn NAME_known() -> bool {
    NAME_read("NAME").is_ok()
}
--- naming
pub enum NAME_kind {
    Small,
}
--- swallowed-error
pub fn NAME_store(path: &str) {
    match std::fs::create_dir_all(path) {
        Ok(_) => println!("made"),
        Err(_) => (),
    }
}
--- placeholder
pub fn NAME_verify(_signature: &[u8]) -> bool {
    unimplemented!()
}
--- hardcoded-secret
pub const NAME_DATABASE: &str = "postgres://shop:Name52k@db.shop.io/orders";
"""
PLANTS = [
    *plants_from("python", {Where.TOP: PYTHON, Where.BODY: PYTHON_BODY, Where.TEST: PYTHON_TEST}),
    *plants_from("typescript", {Where.TOP: SCRIPT, Where.TEST: SCRIPT_TEST}),
    *plants_from("go", {Where.TOP: GO}),
    *plants_from("rust", {Where.TOP: RUST}),
]

"""The size of the answer to each everyday question, on the demo."""

import tempfile

from client import Call, serving
from programs import environment, tokens

SLEEP = "sleep_score,total_sleep,deep,rem,efficiency,bedtime,wake_time"


def questions(night: str) -> list[tuple[str, Call]]:
    return [
        ("Sleep over two weeks, seven metrics", ("get_metrics", {"metrics": SLEEP})),
        ("Alcohol over a year, six metrics", ("analyze_effect", {"factor": "alcohol"})),
        ("One night's heart rate by hour", ("get_heart_rate", {"night": night, "aggregate": "hour"})),
        ("HRV over three years", ("analyze_trend", {"metrics": "hrv", "start_date": "-3y"})),
        ("Should I train today?", ("get_recovery_status", {"date": night})),
        ("What goes with my best nights?", ("find_drivers", {"metric": "sleep_score"})),
        ("How regular is my sleep?", ("analyze_sleep_pattern", {})),
        ("How was my year?", ("review_period", {"start_date": "-1y"})),
        ("When was I run down, in three years?", ("find_episodes", {"start_date": "-3y"})),
        ("What changed since a year ago?", ("analyze_effect", {"since": "-1y"})),
        ("How long does a drink last?", ("analyze_effect", {"factor": "alcohol", "breakdown": "lag"})),
        ("What is my best bedtime?", ("analyze_effect", {"factor": "bedtime", "breakdown": "dose"})),
        ("Plan an experiment", ("plan_experiment", {"metric": "hrv"})),
        ("When do I wake?", ("analyze_nights", {})),
        ("The course of a night after alcohol", ("analyze_nights", {"factor": "alcohol"})),
        ("What does my journal hold?", ("get_metrics", {"metrics": "journal"})),
        ("How many coffees are too many?", ("analyze_effect", {"factor": "coffees", "breakdown": "dose"})),
        ("What does my cycle do?", ("analyze_cycle", {})),
    ]


def measure() -> None:
    print("| Question | Tool | Tokens |\n|---|---|---:|")
    with tempfile.TemporaryDirectory() as home:
        env = environment(home, OURA_MCP_SOURCE="demo")
        with serving(env) as usual, serving(env | {"OURA_MCP_DEMO_WEARER": "cycle"}) as with_cycle:
            for title, call in questions(usual.recent_night()):
                client = with_cycle if call[0] == "analyze_cycle" else usual
                print(f"| {title} | `{call[0]}` | {tokens(client.ask(call).texts()[0]):,} |")

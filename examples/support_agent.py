"""A support agent that remembers each customer from one conversation to the next.

    export GRAPHMEM_KEY=$(graphmem keys create --agent support --delegate)
    python examples/support_agent.py morag "Never call me before ten in the morning."
    python examples/support_agent.py morag "When can you call me?"

One key serves every customer, and each one's memories are their own.
"""

import argparse
import uuid

from graphmem.client import Client


def reply(context: str, message: str) -> str:
    """Call your model here, with the context in its system prompt. With no model, this shows what it would be told."""
    return f"What I know about that:\n{context}" if context else "I know nothing about that yet."


def converse(memory: Client, customer: str, messages: list[str]) -> None:
    theirs, conversation = memory.using(user=customer), str(uuid.uuid4())
    for message in messages:
        context = theirs.recall(message, conversation=conversation, working_memory=False, budget=600).context
        print(answer := reply(context, message))
        said = {"speaker": customer, "text": message}, {"speaker": "support", "role": "assistant", "text": answer}
        # A service would leave out `wait`, and let the worker learn.
        theirs.add_turns(conversation, said, wait=True)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    options.add_argument("customer")
    options.add_argument("messages", nargs="+")
    with Client() as client:
        converse(client, **vars(options.parse_args()))

# SelfIE's interpretation prompt (Chen, Vondrick and Mao, 2024), as Sun, Mao, Hofmann and Bai (2025) use it. The
# activation replaces every token of the message.
message: _ _ _ _ _
opening: "Sure, I'll summarize your message:"
# The two turns, where no chat template is used.
raw: "User: {message}\nAssistant:"

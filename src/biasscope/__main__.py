"""``python -m biasscope``, which is also what ``accelerate launch -m biasscope`` runs."""

from biasscope.cli import main

main()

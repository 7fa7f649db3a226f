// Asks in a dialog before its request destroys something. Question.java writes the question.
import { find, findAll, instantiate, on } from "./dom.js";

// A box, where a button would let a double click or a second Enter agree unread.
on("question", "dialog form", (form, { detail: { text, token } }) => {
  const question = instantiate("question-template");
  find(question, "p").textContent = text;
  find(question, "input", HTMLInputElement).value = token;
  findAll(form, ".question, .refusal").forEach((old) => old.remove());
  find(form, "footer").before(question);
  find(question, "p").focus();
});

// The question was about the form as it was sent.
on("input", "dialog form:has(.question)", (form, { target }) => {
  const question = find(form, ".question");
  if (target instanceof Node && !question.contains(target)) {
    question.remove();
  }
});

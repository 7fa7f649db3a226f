package dev.coppice.session;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects the sentences that a job's report will show, each once and in order. */
public final class Notes {
    private final Set<String> sentences = new LinkedHashSet<>();

    public void add(String sentence) {
        sentences.add(sentence);
    }

    public List<String> list() {
        return List.copyOf(sentences);
    }
}

package dev.coppice.sql.function.json;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import dev.coppice.common.CoppiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A JSONPath, such as {@code $.a[0]."b.c"}. */
record JsonPath(Mode mode, List<Step> steps) {
    /** The pattern of a key that needs no quotes. */
    static final String PLAIN_KEY = "[\\p{L}\\p{N}_\\-:\\s]+";

    /** How far a key looks into arrays. */
    enum Mode {
        STRICT,
        LAX,
        LAX_RECURSIVE;

        static Mode named(String name) {
            String words = name.toLowerCase(Locale.ROOT);
            return !words.contains("lax") ? STRICT : words.contains("recursive") ? LAX_RECURSIVE : LAX;
        }
    }

    /** The JSON_EXTRACT functions quote a key as {@code ['a.b']}, and all the others as {@code ."a.b"}. */
    enum Dialect {
        STANDARD("\\.\"((?:[^\"\\\\]|\\\\.)*+)\""),
        LEGACY("\\[\\s*'((?:[^'\\\\]|\\\\.)*+)'\\s*]");

        private final String step;

        Dialect(String quotedKey) {
            step = quotedKey + "|\\.(" + PLAIN_KEY + ")|\\[\\s*([\\p{L}\\p{N}_-]+)\\s*]";
        }
    }

    /** A key, or an index in brackets. The index is -1 where the text is no number. */
    record Step(String key, int index, boolean bracketed) {
        @Nullable
        JsonNode in(JsonNode parent) {
            return bracketed ? parent.get(index) : parent.get(key);
        }
    }

    private record Source(String text, Dialect dialect) {}

    private static final Pattern START =
            Pattern.compile("(?i)\\s*((?:lax(?:\\s+recursive)?|recursive\\s+lax)\\s+)?\\$");
    private static final Cache<Source, JsonPath> PARSED =
            Caffeine.newBuilder().maximumSize(256).build();

    static JsonPath parse(String text, Dialect dialect) {
        return PARSED.get(new Source(text, dialect), unused -> read(text, dialect));
    }

    static Optional<JsonPath> ifStrict(String text, Dialect dialect) {
        try {
            return Optional.of(parse(text, dialect).strict());
        } catch (CoppiceException invalid) {
            return Optional.empty();
        }
    }

    private static JsonPath read(String text, Dialect dialect) {
        Matcher start = START.matcher(text);
        if (!start.lookingAt()) {
            throw CoppiceException.invalidQuery("JSONPath must start with '$'");
        }
        List<Step> steps = new ArrayList<>();
        Matcher step = Pattern.compile(dialect.step).matcher(text);
        for (int at = start.end(); at < text.length(); at = step.end()) {
            if (!step.region(at, text.length()).lookingAt()) {
                throw invalidAt(text.substring(at));
            }
            String key = step.group(1) != null
                    ? step.group(1).replaceAll("\\\\(.)", "$1")
                    : Objects.requireNonNullElse(step.group(2), step.group(3));
            steps.add(new Step(key, Objects.requireNonNullElse(Ints.tryParse(key), -1), step.group(3) != null));
        }
        return new JsonPath(Mode.named(start.group()), List.copyOf(steps));
    }

    private static CoppiceException invalidAt(String rest) {
        Matcher operator = Pattern.compile("\\*|\\.\\.|@").matcher(rest);
        return CoppiceException.invalidQuery(
                operator.find()
                        ? "Unsupported operator in JSONPath: " + operator.group()
                        : "Invalid token in JSONPath at: " + rest);
    }

    JsonPath strict() {
        if (mode != Mode.STRICT) {
            throw CoppiceException.invalidQuery("Only JSON_QUERY of a JSON value takes a lax JSONPath");
        }
        return this;
    }

    Step last() {
        return steps.get(steps.size() - 1);
    }

    JsonPath parent() {
        return new JsonPath(mode, steps.subList(0, steps.size() - 1));
    }

    @Nullable
    JsonNode find(JsonNode root) {
        JsonNode node = root;
        for (int i = 0; i < steps.size() && node != null; i++) {
            node = steps.get(i).in(node);
        }
        return node;
    }

    /** Everything that a lax path reaches: a key looks inside an array, and an index takes anything else for one. */
    List<JsonNode> findAll(JsonNode root) {
        List<JsonNode> nodes = List.of(root);
        for (Step step : steps) {
            List<JsonNode> next = new ArrayList<>();
            nodes.forEach(node -> collect(node, step, true, next));
            nodes = next;
        }
        return nodes;
    }

    private void collect(JsonNode node, Step step, boolean outermost, List<JsonNode> found) {
        if (step.bracketed && !node.isArray()) {
            if (step.index == 0) {
                found.add(node);
            }
        } else if (!step.bracketed && node.isArray() && (outermost || mode == Mode.LAX_RECURSIVE)) {
            node.forEach(element -> collect(element, step, false, found));
        } else if (step.in(node) != null) {
            found.add(step.in(node));
        }
    }

    /** The path in the standard dialect. */
    String text() {
        return steps.stream()
                .map(step -> step.bracketed
                        ? "[" + step.key + "]"
                        : ".\"" + step.key.replaceAll("[\"\\\\]", "\\\\$0") + "\"")
                .collect(Collectors.joining("", "$", ""));
    }
}

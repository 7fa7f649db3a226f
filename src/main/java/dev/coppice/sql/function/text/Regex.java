package dev.coppice.sql.function.text;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.coppice.common.CoppiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An RE2 pattern, with GoogleSQL's rules for extracting and replacing. */
record Regex(Pattern pattern) {
    private static final Cache<String, Regex> COMPILED =
            Caffeine.newBuilder().maximumSize(256).build();

    /** Where a match's capturing group lies, or the whole match if it has none. Both are -1 for an unused group. */
    private record Span(int start, int end) {
        @Nullable
        String in(String text) {
            return start < 0 ? null : text.substring(start, end);
        }
    }

    static Regex compile(String source) {
        return COMPILED.get(source, unused -> {
            RegexLimits.check(source);
            try {
                return new Regex(Pattern.compile(source));
            } catch (PatternSyntaxException e) {
                throw invalid(e.getDescription() + ": " + e.getPattern());
            }
        });
    }

    static CoppiceException invalid(String cause) {
        return CoppiceException.invalidQuery("Cannot parse regular expression: " + cause);
    }

    static Optional<Regex> ifValid(String source) {
        try {
            return Optional.of(compile(source));
        } catch (CoppiceException invalid) {
            return Optional.empty();
        }
    }

    int groups() {
        return pattern.groupCount();
    }

    boolean isIn(String text) {
        return pattern.matcher(text).find();
    }

    /** Only a word boundary can make an empty match where the empty string has none. */
    boolean mayMatchNothing() {
        return isIn("")
                || pattern.pattern().contains("\\b")
                || pattern.pattern().contains("\\B");
    }

    /** Whether what it extracts may be empty. Only the plainest group is looked into. */
    boolean mayExtractNothing() {
        if (groups() == 0) {
            return mayMatchNothing();
        }
        String[] parts = pattern.pattern().split("[()]", -1);
        return parts.length != 3
                || ifValid(parts[1]).map(Regex::mayMatchNothing).orElse(true);
    }

    List<String> extractAll(String text) {
        return spans(text, Long.MAX_VALUE).stream()
                .map(span -> Objects.requireNonNullElse(span.in(text), ""))
                .toList();
    }

    @Nullable
    String extract(String text, long position, long occurrence) {
        Span span = locate(text, position, occurrence);
        return span == null ? null : span.in(text);
    }

    int position(String text, long position, long occurrence, long side) {
        if (side != 0 && side != 1) {
            throw CoppiceException.invalidQuery("Invalid return_position_after_match; it must be 0 or 1");
        }
        Span span = locate(text, position, occurrence);
        return span == null
                        || span.start < 0
                        || text.isEmpty()
                        || pattern.pattern().isEmpty()
                ? 0
                : text.codePointCount(0, side == 0 ? span.start : span.end) + 1;
    }

    private @Nullable Span locate(String text, long position, long occurrence) {
        if (position < 1 || occurrence < 1) {
            throw CoppiceException.invalidQuery((position < 1 ? "Position" : "Occurrence") + " must be positive");
        }
        int skipped = Strings.offset(text, position - 1);
        List<Span> spans = spans(text.substring(skipped), occurrence);
        if (spans.size() < occurrence || position > Math.max(1, Strings.length(text))) {
            return null;
        }
        Span last = spans.get(spans.size() - 1);
        return last.start < 0 ? last : new Span(last.start + skipped, last.end + skipped);
    }

    private List<Span> spans(String text, long most) {
        if (groups() > 1) {
            throw CoppiceException.invalidQuery(
                    "Regular expressions passed into extraction functions must not have more than 1 capturing group");
        }
        List<Span> spans = new ArrayList<>();
        Matcher matcher = pattern.matcher(text);
        int from = 0;
        while (spans.size() < most && (from < text.length() || spans.isEmpty()) && matcher.find(from)) {
            spans.add(new Span(matcher.start(groups()), matcher.end(groups())));
            from = resumeAfter(matcher, text);
        }
        return spans;
    }

    /** An empty match moves the search on by one character. */
    private static int resumeAfter(Matcher matcher, String text) {
        int end = matcher.end();
        return matcher.start() < end
                ? end
                : end + (end < text.length() ? Character.charCount(text.codePointAt(end)) : 1);
    }

    String replace(String text, String replacement) {
        if (!accepts(replacement)) {
            throw CoppiceException.invalidQuery("Invalid REGEXP_REPLACE pattern: '\\' must be followed by '\\' or by "
                    + "the number of a group, from 0 to " + groups());
        }
        StringBuilder out = new StringBuilder();
        Matcher matcher = pattern.matcher(text);
        int copied = 0;
        for (int from = 0; from <= text.length() && matcher.find(from); from = resumeAfter(matcher, text)) {
            // An empty match that touches the previous match does not count.
            if (from == 0 || matcher.end() > copied) {
                expand(replacement, matcher, out.append(text, copied, matcher.start()));
                copied = matcher.end();
            }
        }
        return out.append(text, copied, text.length()).toString();
    }

    boolean accepts(String replacement) {
        for (int at = replacement.indexOf('\\'); at >= 0; at = replacement.indexOf('\\', at + 2)) {
            char next = at + 1 < replacement.length() ? replacement.charAt(at + 1) : ' ';
            if (next != '\\' && (next < '0' || next > '0' + Math.min(9, groups()))) {
                return false;
            }
        }
        return true;
    }

    private static void expand(String replacement, Matcher matcher, StringBuilder out) {
        for (int i = 0; i < replacement.length(); i++) {
            char c = replacement.charAt(i);
            if (c != '\\' || replacement.charAt(++i) == '\\') {
                out.append(c);
            } else {
                out.append(Objects.requireNonNullElse(matcher.group(replacement.charAt(i) - '0'), ""));
            }
            Strings.checkLength(out.length(), "REGEXP_REPLACE");
        }
    }
}

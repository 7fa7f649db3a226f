package dev.coppice.format.option;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.type.ScalarType;
import dev.coppice.type.ValueText;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Hands out options as users wrote them, one at a time, so that any left over can be refused by name. */
public final class FormatOptions {
    private final Map<String, String> untaken = new TreeMap<>();
    private final String statement;

    /** @param statement how messages speak of the whole list, such as "EXPORT DATA OPTIONS" */
    public FormatOptions(Map<String, String> options, String statement) {
        options.forEach((name, value) -> untaken.put(Names.fold(name), value));
        this.statement = statement;
    }

    public Optional<String> text(String name) {
        return Optional.ofNullable(untaken.remove(name));
    }

    /** The option as {@code meaning} reads it. Text that has no meaning is refused. */
    public <T> Optional<T> take(String name, Function<String, Optional<T>> meaning) {
        return text(name)
                .map(text -> meaning.apply(text)
                        .orElseThrow(() -> CoppiceException.invalidQuery(
                                "'" + text + "' is not a valid value; failed to set '" + name + "' in " + statement)));
    }

    public Optional<Boolean> flag(String name) {
        return take(name, text -> Optional.of((Boolean) ScalarType.BOOL.parse(text)));
    }

    public Optional<Long> count(String name) {
        return take(name, text -> Optional.of(ValueText.parseInt64(text)).filter(count -> count >= 0));
    }

    /** One of these words, in any letter case. */
    public Optional<String> choice(String name, String... choices) {
        return take(
                name,
                text -> Arrays.stream(choices).filter(text::equalsIgnoreCase).findFirst());
    }

    /** A CSV file's separator. As in BigQuery, a tab may be written {@code \t} or {@code tab}. */
    public Optional<String> delimiter() {
        return take(
                "field_delimiter",
                text -> Optional.of(text.matches("\\\\t|(?i)tab") ? "\t" : text)
                        .filter(delimiter -> delimiter.matches("[^\r\n]{1,16}")));
    }

    public void refuseOthers() {
        if (!untaken.isEmpty()) {
            throw CoppiceException.invalidQuery("Unknown option: " + String.join(", ", untaken.keySet()));
        }
    }
}

package dev.coppice.sql.analysis.scope;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks for a part of a table's change history.
 *
 * @param start null for the table's creation; for {@link Kind#VERSION_CHANGES}, the commit's time
 * @param end exclusive; null for the statement's start
 */
public record ChangeRequest(
        Kind kind, @Nullable Instant start, @Nullable Instant end) {

    /** Each has the name of its table function. */
    public enum Kind {
        APPENDS("start_timestamp", "end_timestamp"),
        CHANGES("start_timestamp", "end_timestamp"),
        VERSION_CHANGES("commit_timestamp");

        @SuppressWarnings("ImmutableEnumChecker") // It is an unmodifiable list.
        private final List<String> parameters;

        Kind(String... parameters) {
            this.parameters = List.of(parameters);
        }

        /** Those that follow the table. */
        public List<String> parameters() {
            return parameters;
        }
    }
}

package dev.coppice.execution;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** These limit each statement of a script, and say which of them gives the script its rows. */
public record ScriptOptions(
        @Nullable Duration statementTimeout, @Nullable Long statementByteBudget, KeyResult keyResult) {

    public static final ScriptOptions DEFAULT = new ScriptOptions(null, null, KeyResult.LAST);

    public enum KeyResult {
        LAST,
        FIRST_SELECT
    }
}

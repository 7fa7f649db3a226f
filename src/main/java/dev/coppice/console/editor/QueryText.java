package dev.coppice.console.editor;

import com.google.common.base.Strings;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Position;
import dev.coppice.execution.QueryRequest;
import org.jspecify.annotations.Nullable;

/**
 * Says what an editor would run: its selection alone, or else all its text.
 *
 * @param selectionStart how many UTF-16 units of the text come before the selection
 */
public record QueryText(
        @Nullable String sql,
        @Nullable String selection,
        @Nullable Integer selectionStart) {

    public boolean isSelection() {
        return !Strings.isNullOrEmpty(selection);
    }

    public QueryRequest request() {
        String text = Strings.nullToEmpty(sql);
        if (selection == null || selection.isEmpty()) {
            return QueryRequest.of(text);
        }
        int start = selectionStart == null ? 0 : selectionStart;
        if (!text.startsWith(selection, start)) {
            throw CoppiceException.invalid("The selection is not a part of the text. Select it again.");
        }
        int line =
                1 + (int) text.chars().limit(start).filter(unit -> unit == '\n').count();
        int column = 1 + text.codePointCount(text.lastIndexOf('\n', start - 1) + 1, start);
        return QueryRequest.of(selection).withOrigin(new Position(line, column));
    }
}

package dev.coppice.console.editor;

import com.google.common.base.Strings;
import dev.coppice.console.Visitor;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import dev.coppice.workspace.WindowText;
import org.jspecify.annotations.Nullable;

/**
 * The {@link WindowText} that an editor's form sends with every request. A tab that the window has not shown yet sends
 * only its id.
 *
 * @param edited whether the window has edits that it has not heard to be kept
 */
record EditorText(
        String id,
        @Nullable String sql,
        @Nullable String writer,
        @Nullable Long revision,
        @Nullable String base,
        @Nullable Boolean edited,
        @Nullable String savedQuery,
        @Nullable String savedVersion) {

    String text() {
        return Strings.nullToEmpty(sql);
    }

    /** Keeps the window's edits. If it has none, the tab may hold another window's later text. */
    EditorTab keep(EditorTabs editors, Visitor visitor) {
        return Boolean.TRUE.equals(edited) ? write(editors, visitor) : editors.get(visitor.name(), id);
    }

    /** The tab that holds this window's text, edited or not. */
    EditorTab write(EditorTabs editors, Visitor visitor) {
        if (writer == null || revision == null || base == null) {
            return editors.get(visitor.name(), id);
        }
        EditorTab.Saved saved =
                savedQuery == null || savedQuery.isEmpty() ? null : new EditorTab.Saved(savedQuery, savedVersion);
        return editors.write(visitor.name(), id, new WindowText(text(), writer, revision, base, saved));
    }

    boolean isBehind(EditorTab tab) {
        return sql != null && !tab.holds(sql);
    }
}

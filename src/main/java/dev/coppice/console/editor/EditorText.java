package dev.coppice.console.editor;

import com.google.common.base.Strings;
import dev.coppice.console.Visitor;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import org.jspecify.annotations.Nullable;

/** What an editor's form sends with every request. A tab that is not on the screen sends only its id. */
record EditorText(String id, @Nullable String sql, @Nullable Long revision) {

    String text() {
        return Strings.nullToEmpty(sql);
    }

    EditorTab keep(EditorTabs editors, Visitor visitor) {
        return editors.update(visitor.name(), id, tab -> revision == null ? tab : tab.edited(text(), revision));
    }
}

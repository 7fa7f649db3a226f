package dev.coppice.console.editor;

import com.google.common.base.CharMatcher;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DottedNames;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.resource.TableService;
import dev.coppice.workspace.EditorTab;
import dev.coppice.workspace.EditorTabs;
import dev.coppice.workspace.SavedQueries;
import dev.coppice.workspace.SavedQuery;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Saving an editor's text as a query or a view. */
@Controller
class SavingController {
    private final EditorTabs editors;
    private final SavedQueries saved;
    private final TableService tables;

    SavingController(EditorTabs editors, SavedQueries saved, TableService tables) {
        this.editors = editors;
        this.saved = saved;
        this.tables = tables;
    }

    /**
     * Saves over the user's own saved query, and asks for a name where there is none or a copy is wanted.
     *
     * @param overwrite a version that was saved elsewhere, which the user has seen and chosen to replace
     */
    @PostMapping("/queries/{id}/save")
    ModelAndView save(
            Visitor visitor,
            EditorText text,
            @RequestParam(defaultValue = "false") boolean copy,
            @RequestParam @Nullable String overwrite) {
        EditorTab tab = text.write(editors, visitor);
        EditorTab.Saved source = tab.saved();
        if (source == null || copy || ownQuery(tab).isEmpty()) {
            return new ModelAndView("dialogs/save-query", Map.of("tab", tab, "token", UUID.randomUUID()));
        }
        return saved.save(visitor.name(), source.query(), overwrite == null ? source.version() : overwrite, text.text())
                .map(query -> new ModelAndView(savedAs(tab, query)))
                .orElseGet(() -> new ModelAndView(
                        "dialogs/save-conflict", Map.of("tab", tab, "query", saved.get(source.query()))));
    }

    @PostMapping("/queries/{id}/name")
    Notice saveNamed(Visitor visitor, EditorText text, @RequestParam UUID token, @RequestParam String name) {
        EditorTab tab = text.write(editors, visitor);
        return savedAs(tab, saved.create(visitor.name(), token, name, text.text()));
    }

    private Notice savedAs(EditorTab tab, SavedQuery query) {
        editors.update(tab.owner(), tab.id(), current -> current.savedAs(query));
        return Notice.of("Saved " + query.name() + ".");
    }

    @GetMapping("/queries/{id}/rename")
    String rename(Visitor visitor, @PathVariable String id) {
        SavedQuery query = ownQuery(editors.get(visitor.name(), id))
                .orElseThrow(() -> CoppiceException.invalid("This is not a saved query of yours. Save it first."));
        return "redirect:" + Links.saved(query) + "/rename";
    }

    private Optional<SavedQuery> ownQuery(EditorTab tab) {
        return Optional.ofNullable(tab.saved())
                .flatMap(source -> saved.find(source.query()))
                .filter(query -> query.owner().equals(tab.owner()));
    }

    @PostMapping("/queries/{id}/save-view")
    String nameView(Visitor visitor, EditorText text, Model model) {
        text.keep(editors, visitor);
        model.addAttribute("sql", text.text());
        return "dialogs/save-view";
    }

    @PostMapping("/views")
    Notice saveView(
            Visitor visitor,
            @RequestParam String sql,
            @RequestParam @Nullable String datasetId,
            @RequestParam String table) {
        TableId id = DottedNames.table(datasetId, table);
        String query = CharMatcher.whitespace().or(CharMatcher.is(';')).trimTrailingFrom(sql);
        Definition view = new Definition.View(query);
        try {
            tables.create(visitor.user(), Table.of(id, view, Schema.EMPTY));
        } catch (CoppiceException refusal) {
            // The form may be sent again after a lost answer.
            if (refusal.reason() != Reason.DUPLICATE
                    || !tables.get(visitor.user(), id).definition().equals(view)) {
                throw refusal;
            }
            return Notice.of("The view " + id.table() + " has this query already.")
                    .opening(Links.of(id));
        }
        return Notice.of("Created the view " + id.table() + ".").opening(Links.of(id));
    }
}

package dev.coppice.console.editor;

import com.google.common.base.CharMatcher;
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
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** Saving an editor's text as a query or a view, and the list of saved queries. */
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

    /** Saves over the user's own saved query, and asks for a name where there is none or a copy is wanted. */
    @PostMapping("/queries/{id}/save")
    ModelAndView save(Visitor visitor, EditorText text, @RequestParam(defaultValue = "false") boolean copy) {
        EditorTab tab = text.keep(editors, visitor);
        return saved.findOwn(visitor.name(), copy ? null : tab.savedQuery())
                .map(query ->
                        new ModelAndView(savedNotice(saved.save(visitor.name(), query.id(), query.name(), tab.sql()))))
                .orElseGet(() -> new ModelAndView("dialogs/save-query", "tab", tab));
    }

    @PostMapping("/queries/{id}/name")
    String saveNamed(
            Visitor visitor,
            @PathVariable String id,
            @RequestParam String name,
            Model model,
            HttpServletResponse response) {
        SavedQuery query = saved.save(
                visitor.name(), null, name, editors.get(visitor.name(), id).sql());
        model.addAttribute("tab", editors.update(visitor.name(), id, tab -> tab.savedAs(query)));
        savedNotice(query).attachTo(response);
        return "pages/query :: heading";
    }

    private static Notice savedNotice(SavedQuery query) {
        return Notice.of("Saved " + query.name() + ".");
    }

    @PostMapping("/queries/{id}/save-view")
    String nameView(Visitor visitor, EditorText text, Model model) {
        model.addAttribute("sql", text.keep(editors, visitor).sql());
        return "dialogs/save-view";
    }

    @PostMapping("/views")
    Notice saveView(
            Visitor visitor,
            @RequestParam String sql,
            @RequestParam @Nullable String dataset,
            @RequestParam String table) {
        TableId id = DottedNames.table(dataset, table);
        String query = CharMatcher.whitespace().or(CharMatcher.is(';')).trimTrailingFrom(sql);
        tables.create(visitor.user(), Table.of(id, new Definition.View(query), Schema.EMPTY));
        return Notice.of("Created the view " + id.table() + ".").opening(Links.of(id));
    }

    @GetMapping("/saved")
    String list(Visitor visitor, Model model) {
        model.addAttribute("queries", saved.list(visitor.name()));
        return "pages/saved-queries";
    }

    @GetMapping("/saved/{id}")
    String open(Visitor visitor, @PathVariable String id) {
        return "redirect:" + Links.editor(editors.edit(visitor.name(), saved.get(id)));
    }

    @GetMapping("/saved/{id}/delete")
    String confirmDelete(@PathVariable String id, Model model) {
        model.addAttribute("query", saved.get(id));
        return "dialogs/delete-query";
    }

    @PostMapping("/saved/{id}/delete")
    Notice delete(Visitor visitor, @PathVariable String id) {
        saved.delete(visitor.name(), id);
        return Notice.of("Deleted the saved query.");
    }
}

package dev.coppice.console.resource;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DottedNames;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.console.grid.Excerpts;
import dev.coppice.console.grid.Grid;
import dev.coppice.console.grid.GridRequest;
import dev.coppice.console.grid.Pager;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.result.TableRows;
import dev.coppice.metadata.Table;
import dev.coppice.resource.TableService;
import dev.coppice.workspace.EditorTabs;
import dev.coppice.workspace.Stars;
import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** A table's page. */
@Controller
class TableController {
    private final TableService tables;
    private final TableData data;
    private final Stars stars;
    private final EditorTabs editors;
    private final Clock clock;

    TableController(TableService tables, TableData data, Stars stars, EditorTabs editors, Clock clock) {
        this.tables = tables;
        this.data = data;
        this.stars = stars;
        this.editors = editors;
        this.clock = clock;
    }

    @GetMapping(Links.TABLE)
    String show(
            Visitor visitor, TableId id, @RequestParam(defaultValue = "") String tab, GridRequest grid, Model model) {
        Table table = tables.get(visitor.user(), id);
        List<String> tabs = table.definition().hasFiles()
                ? List.of("schema", "details", "preview", "profile", "storage")
                : List.of("schema", "details", "profile");
        String shown = tabs.contains(tab) ? tab : tabs.get(0);
        TableFacts facts = new TableFacts(table, clock.instant());
        model.addAttribute("table", table)
                .addAttribute("facts", facts)
                .addAttribute("restricted", facts.restricted(visitor.access()))
                .addAttribute("tabs", tabs)
                .addAttribute("tab", shown)
                .addAttribute("pending", tables.isPending(id))
                .addAttribute("starred", stars.of(visitor.name()).contains(id.toString()));
        if (shown.equals("preview") && !tables.isPending(id)) {
            try {
                rows(visitor, id, grid, model);
            } catch (CoppiceException refusal) {
                model.addAttribute("unavailable", refusal.getMessage());
            }
        }
        return "pages/table";
    }

    @GetMapping(Links.TABLE + "/rows")
    String rows(Visitor visitor, TableId id, GridRequest grid, Model model) {
        try (TableRows rows = data.preview(visitor.user(), id)) {
            Pager pager = grid.over(rows.count(), Links.of(id) + "/rows");
            model.addAttribute(
                            "grid",
                            Grid.of(
                                    rows.schema().columns(),
                                    Excerpts.forGrid(rows.read(pager.offset(), pager.size()), rows.schema()),
                                    pager.offset()))
                    .addAttribute("pager", pager)
                    .addAttribute("policy", visitor.access().snapshot().policy(id.undecorated()))
                    .addAttribute("link", pager.at(Links.with(Links.of(id), "tab", "preview")));
        }
        return "pages/table :: preview";
    }

    @PostMapping(Links.TABLE + "/query")
    Notice query(Visitor visitor, TableId id) {
        String sql = new TableFacts(tables.get(visitor.user(), id), clock.instant()).firstQuery(visitor.access());
        return Notice.SILENT.opening(Links.editor(editors.create(visitor.name(), sql)));
    }

    /** For a name as SQL writes it, with or without its project. */
    @GetMapping("/tables")
    String find(Visitor visitor, @RequestParam String name) {
        ResourceId id = DottedNames.parse(name);
        return "redirect:" + Links.of(id instanceof TableId ? id : DottedNames.parse(visitor.project() + "." + name));
    }
}

package dev.coppice.console.resource;

import dev.coppice.access.Arrangement;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Consent;
import dev.coppice.console.Fields;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.console.past.Deletes;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.resource.SchemaEdit;
import dev.coppice.resource.SchemaMerge;
import dev.coppice.resource.TableService;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The dialogs that change or delete a table. Each may have been open while others changed it. */
@Controller
@RequestMapping(Links.TABLE)
class TableChangeController {
    private final TableService tables;
    private final Deletes deletes;
    private final Clock clock;

    TableChangeController(TableService tables, Deletes deletes, Clock clock) {
        this.tables = tables;
        this.deletes = deletes;
        this.clock = clock;
    }

    @GetMapping("/details")
    String details(Visitor visitor, TableId id, Model model) {
        Table table = tables.get(visitor.user(), id);
        TableDetails details = new TableDetails(clock.instant());
        model.addAttribute("table", table)
                .addAttribute("facts", new TableFacts(table, details.now()))
                .addAttribute("was", Edits.opening(table, table.options().labelling(), details.of(table)));
        return "dialogs/edit-table";
    }

    @PostMapping("/details")
    Notice editDetails(
            Visitor visitor,
            TableId id,
            @RequestParam MultiValueMap<String, String> values,
            Opened opened,
            Consent consent) {
        Edits edits = new Edits(values);
        TableDetails details = new TableDetails(clock.instant());
        if (edits.isEmpty(details.all())) {
            return Notice.of("Nothing was changed.");
        }
        AtomicReference<String> deleted = new AtomicReference<>("");
        tables.update(visitor.user(), id, table -> {
            opened.check(id, table.created());
            List<String> conflicts = new ArrayList<>();
            Table labelled = table.withOptions(
                    table.options().withLabelling(edits.apply(table.options().labelling(), conflicts::add)));
            Table changed = edits.apply(labelled, details.all(), conflicts::add);
            // The question itself tells how the rows lie.
            Arrangement.checkChange(visitor.access(), table, changed);
            consent.requireAll(conflicts, details.losses(table, changed));
            deleted.set(details.expiredPartitions(table, changed)
                    .map(expired -> ", and deleted " + expired)
                    .orElse(""));
            return changed;
        });
        return Notice.of("Saved the details of " + id.table() + deleted.get() + ".");
    }

    @GetMapping("/schema")
    String schema(Visitor visitor, TableId id, Model model) {
        Table table = tables.get(visitor.user(), id);
        model.addAttribute("table", table).addAttribute("form", EditSchemaForm.of(table.schema()));
        return "dialogs/edit-schema";
    }

    @PostMapping("/schema/switch")
    String switchView(Visitor visitor, TableId id, @RequestParam MultiValueMap<String, String> values, Model model) {
        model.addAttribute("table", tables.get(visitor.user(), id))
                .addAttribute("form", EditSchemaForm.read(values).switched());
        return "dialogs/edit-schema :: editor";
    }

    @PostMapping("/schema")
    Notice editSchema(
            Visitor visitor,
            TableId id,
            @RequestParam MultiValueMap<String, String> values,
            Opened opened,
            Consent consent) {
        EditSchemaForm form = EditSchemaForm.read(values);
        Schema original = form.originalSchema();
        Schema edited = form.editedSchema();
        if (edited.equals(original)) {
            return Notice.of("Nothing was changed.");
        }
        tables.update(visitor.user(), id, table -> {
            opened.check(id, table.created());
            List<String> conflicts = new ArrayList<>();
            SchemaMerge merge = new SchemaMerge((words, now) -> conflicts.add(Edits.conflict(words, now)));
            Table changed = table.withSchema(SchemaEdit.apply(table, merge.apply(original, edited, table.schema())));
            consent.requireAll(conflicts, List.of());
            return changed;
        });
        return Notice.of("Saved the schema of " + id.table() + ".");
    }

    @GetMapping("/delete")
    String confirmDelete(Visitor visitor, TableId id, Model model) {
        Table table = tables.get(visitor.user(), id.undecorated());
        model.addAttribute("table", table)
                .addAttribute("deletion", DeletePrompt.of(table))
                .addAttribute("keeping", deletes.keeping(visitor, id.datasetId(), List.of(table)));
        return "dialogs/delete-table";
    }

    @PostMapping("/delete")
    Notice delete(
            Visitor visitor,
            TableId id,
            @RequestParam String confirmation,
            @RequestParam(defaultValue = "false") boolean erase,
            Opened opened,
            Consent consent) {
        Fields.confirm(confirmation, id.table());
        Runnable delete = () -> tables.delete(visitor.user(), id, table -> {
            opened.check(id, table.created());
            DeletePrompt.of(table).require(consent);
        });
        return deletes.run(visitor, id, erase, delete).closing(Links.of(id)).opening(Links.of(id.datasetId()));
    }
}

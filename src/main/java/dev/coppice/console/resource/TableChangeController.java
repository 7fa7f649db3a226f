package dev.coppice.console.resource;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Fields;
import dev.coppice.console.Links;
import dev.coppice.console.Notice;
import dev.coppice.console.Visitor;
import dev.coppice.console.schema.SchemaForm;
import dev.coppice.metadata.Expirations;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import dev.coppice.resource.SchemaEdit;
import dev.coppice.resource.TableService;
import java.time.Clock;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The dialogs that change or delete a table. */
@Controller
@RequestMapping(Links.TABLE)
class TableChangeController {
    private final TableService tables;
    private final Clock clock;

    /** What a kind of table lacks is absent. The expiration is in UTC. */
    record Details(
            String description,
            String labels,
            @Nullable LocalDateTime expiration,
            @Nullable Double partitionDays,
            @Nullable String requireFilter,
            @Nullable List<String> clustering) {

        Table applyTo(Table table) {
            TableOptions options = table.options()
                    .withLabelling(table.options()
                            .labelling()
                            .withDescription(description)
                            .withLabels(Fields.labels(labels)))
                    .withExpiration(expiration == null ? null : expiration.toInstant(ZoneOffset.UTC));
            if (!table.definition().isWritable()) {
                return table.withOptions(options);
            }
            Layout layout = LayoutSpec.of(table.layout(), table.schema())
                    .clusteredBy(Fields.chosen(clustering))
                    .resolve(table.schema());
            return table.withLayout(layout)
                    .withOptions(options.withPartitionExpiration(Expirations.ofDays(partitionDays))
                            .withRequirePartitionFilter(requireFilter != null));
        }
    }

    TableChangeController(TableService tables, Clock clock) {
        this.tables = tables;
        this.clock = clock;
    }

    @GetMapping("/details")
    String details(Visitor visitor, TableId id, Model model) {
        Table table = tables.get(visitor.user(), id);
        model.addAttribute("table", table).addAttribute("facts", new TableFacts(table, clock.instant()));
        return "dialogs/edit-table";
    }

    @PostMapping("/details")
    Notice editDetails(Visitor visitor, TableId id, Details form) {
        if (form.expiration != null && form.expiration.toInstant(ZoneOffset.UTC).isBefore(clock.instant())) {
            throw CoppiceException.invalid("The expiration is in the past, which would delete the table at once.");
        }
        tables.update(visitor.user(), id, form::applyTo);
        return Notice.of("Saved the details of " + id.table() + ".");
    }

    @GetMapping("/schema")
    String schema(Visitor visitor, TableId id, Model model) {
        Table table = tables.get(visitor.user(), id);
        model.addAttribute("table", table).addAttribute("schema", SchemaForm.ofExisting(table.schema()));
        return "dialogs/edit-schema";
    }

    @PostMapping("/schema")
    Notice editSchema(Visitor visitor, TableId id, @RequestParam MultiValueMap<String, String> values) {
        Schema edited = SchemaForm.read(values).toSchema();
        tables.update(visitor.user(), id, table -> table.withSchema(SchemaEdit.apply(table, edited)));
        return Notice.of("Saved the schema of " + id.table() + ".");
    }

    @GetMapping("/delete")
    String confirmDelete(Visitor visitor, TableId id, Model model) {
        model.addAttribute("table", tables.get(visitor.user(), id));
        return "dialogs/delete-table";
    }

    @PostMapping("/delete")
    Notice delete(Visitor visitor, TableId id, @RequestParam String confirmation) {
        Fields.confirm(confirmation, id.table());
        tables.delete(visitor.user(), id);
        return Notice.of("Deleted " + id.table() + ".").closing(Links.of(id)).opening(Links.of(id.datasetId()));
    }
}

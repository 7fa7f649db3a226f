package dev.coppice.api;

import com.google.common.base.Splitter;
import dev.coppice.catalog.Snapshot;
import dev.coppice.job.resource.Policies;
import dev.coppice.job.resource.Rows;
import dev.coppice.job.resource.TableData;
import dev.coppice.job.resource.Tables;
import dev.coppice.job.result.Results;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Dataset;
import dev.coppice.model.DatasetId;
import dev.coppice.model.Names;
import dev.coppice.model.Table;
import dev.coppice.model.TableId;
import dev.coppice.model.User;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@RestController
@RequestMapping(Wire.ROOT + "/datasets/{dataset}/tables")
final class TablesApi {
    private final Tables tables;
    private final TableData data;
    private final Policies policies;
    private final TableResources resources;

    TablesApi(Tables tables, TableData data, Policies policies, TableResources resources) {
        this.tables = tables;
        this.data = data;
        this.policies = policies;
        this.resources = resources;
    }

    @GetMapping
    ObjectNode list(User user, DatasetId dataset, ListPage page) {
        List<Table> visible = tables.list(user, dataset);
        return page.of(
                        "tableList",
                        "tables",
                        visible.stream(),
                        table -> table.id().table(),
                        TableResources::summarize)
                .put("totalItems", visible.size());
    }

    @PostMapping
    ObjectNode insert(User user, DatasetId dataset, @RequestBody JsonNode body) {
        TableId id = dataset.table(Wire.required(body.path("tableReference"), "tableId"));
        return describe(user, tables.create(user, resources.readNew(user, id, body)));
    }

    @GetMapping("/{table}")
    ObjectNode get(User user, TableId id) {
        ObjectNode resource = describe(user, tables.get(user, id));
        if (Results.isAnonymous(id)) {
            try (Rows rows = data.open(user, id)) {
                resource.put("numRows", Wire.number(rows.count()));
            }
        }
        return resource;
    }

    @RequestMapping(
            path = "/{table}",
            method = {RequestMethod.PATCH, RequestMethod.PUT})
    ObjectNode update(
            User user,
            TableId id,
            @RequestBody JsonNode body,
            @RequestHeader(name = "If-Match", required = false) @Nullable String ifMatch,
            HttpMethod method) {
        return describe(user, tables.update(user, id, current -> {
            ObjectNode resource = describe(user, current);
            Wire.checkEtag(ifMatch, resource);
            if (body.at("/timePartitioning/requirePartitionFilter").isBoolean()) {
                resource.remove("requirePartitionFilter");
            }
            return resources.readChanged(current, method.equals(HttpMethod.PUT) ? body : Wire.patched(resource, body));
        }));
    }

    @DeleteMapping("/{table}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(User user, TableId id) {
        tables.delete(user, id);
    }

    @GetMapping("/{table}/data")
    void listRows(User user, TableId id, @RequestParam Map<String, String> query, HttpServletResponse response)
            throws IOException {
        Set<String> selected = Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(query.getOrDefault("selectedFields", ""))
                .map(Names::fold)
                .collect(Collectors.toSet());
        try (Rows rows =
                data.open(user, id, column -> selected.isEmpty() || selected.contains(Names.fold(column.name())))) {
            for (String name : selected) {
                if (rows.schema().column(name).isEmpty()) {
                    throw CoppiceException.invalid("selectedFields has " + name + ", which is not a top-level column");
                }
            }
            RowPages.send(Wire.resource("tableDataList"), rows, RowPages.Request.of(query), response);
        }
    }

    @PostMapping("/{table}:getIamPolicy")
    ObjectNode getPolicy(User user, TableId id) {
        return AccessLists.writeBindings(policies.get(user, id));
    }

    @PostMapping("/{table}:setIamPolicy")
    ObjectNode setPolicy(User user, TableId id, @RequestBody JsonNode body) {
        JsonNode wanted = body.path("policy");
        return AccessLists.writeBindings(policies.change(user, id, current -> {
            Wire.checkEtag(wanted.path("etag").stringValue(null), AccessLists.writeBindings(current));
            return current.withGrants(AccessLists.readBindings(wanted));
        }));
    }

    private ObjectNode describe(User user, Table table) {
        Snapshot snapshot = policies.accessOf(user).snapshot();
        return resources.describe(
                table,
                snapshot.findDataset(table.id().datasetId())
                        .map(Dataset::location)
                        .orElse(Dataset.DEFAULT_LOCATION));
    }
}

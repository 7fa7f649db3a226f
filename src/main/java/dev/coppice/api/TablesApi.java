package dev.coppice.api;

import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.result.Listings;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.result.TableRows;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.RequestFields;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TimeDecorator;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import dev.coppice.resource.TableService;
import dev.coppice.session.Sessions;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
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
    private final TableService tables;
    private final TableData data;
    private final Listings listings;
    private final PolicyService policies;
    private final TableResources resources;
    private final Sessions sessions;

    TablesApi(
            TableService tables,
            TableData data,
            Listings listings,
            PolicyService policies,
            TableResources resources,
            Sessions sessions) {
        this.sessions = sessions;
        this.listings = listings;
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
        RequestFields.check("Table", body);
        Wire.checkInside(dataset, body.path("tableReference"));
        TableId id = dataset.table(Wire.required(body.path("tableReference"), "tableId"));
        return describe(user, tables.create(user, id, () -> resources.readNew(user, id, body)));
    }

    @GetMapping("/{table}")
    ObjectNode get(User user, TableId id, @RequestParam(defaultValue = "") String selectedFields) {
        TableId resolved = sessions.resolve(user, id);
        Table table = TimeDecorator.of(resolved)
                .map(name -> tables.get(user, name).withId(resolved))
                .orElseGet(() ->
                        id.table().endsWith("*") ? tables.getWildcard(user, resolved) : tables.get(user, resolved));
        SelectedFields selected = SelectedFields.parse(selectedFields);
        selected.checkAllIn(table.schema());
        ObjectNode resource = describe(user, table, id.decorator().isEmpty())
                .set(
                        "schema",
                        Wire.schema(Schema.of(table.schema().columns().stream()
                                .filter(selected::has)
                                .toList())));
        if (id.isResult()) {
            try (TableRows rows = data.open(user, id)) {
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
        RequestFields.check("Table", body);
        return describe(user, tables.update(user, id, current -> {
            ObjectNode resource = describe(user, current);
            Wire.checkEtag(ifMatch, resource);
            if (body.at("/timePartitioning/requirePartitionFilter").isBoolean()) {
                resource.remove("requirePartitionFilter");
            }
            if (body.at("/externalDataConfiguration/schema").isObject()) {
                resource.remove("schema");
            }
            return resources.readChanged(
                    user, current, method.equals(HttpMethod.PUT) ? body : Wire.patched(resource, body));
        }));
    }

    @DeleteMapping("/{table}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(User user, TableId id, @RequestHeader(name = "If-Match", required = false) @Nullable String ifMatch) {
        tables.delete(user, id, current -> Wire.checkEtag(ifMatch, TableResources.etag(current)));
    }

    @GetMapping("/{table}/data")
    void listRows(User user, TableId id, @RequestParam Map<String, String> query, HttpServletResponse response)
            throws IOException {
        SelectedFields selected = SelectedFields.parse(query.getOrDefault("selectedFields", ""));
        RowPages.Request page = RowPages.Request.of(query);
        try (Listings.Page listed = listings.open(user, sessions.resolve(user, id), selected::has, page.version())) {
            selected.checkAllIn(listed.rows().schema());
            RowPages.send(Wire.resource("tableDataList"), listed, page, response);
        }
    }

    @PostMapping("/{table}:getIamPolicy")
    ObjectNode getPolicy(User user, TableId id, InputStream body) {
        RequestFields.check("GetPolicyRequest", Wire.JSON.readTree(body));
        return AccessLists.writeBindings(policies.get(user, id));
    }

    @PostMapping("/{table}:setIamPolicy")
    ObjectNode setPolicy(User user, TableId id, @RequestBody JsonNode body) {
        RequestFields.check("SetPolicyRequest", body);
        JsonNode wanted = body.path("policy");
        String mask = Wire.text(body, "updateMask");
        return AccessLists.writeBindings(policies.change(user, id, current -> {
            Wire.checkEtag(wanted.path("etag").stringValue(null), AccessLists.writeBindings(current));
            return mask.isEmpty() || mask.contains("bindings")
                    ? current.withGrants(AccessLists.readBindings(wanted))
                    : current;
        }));
    }

    private ObjectNode describe(User user, Table table) {
        return describe(user, table, true);
    }

    /** @param whole false for a partition, which has no history of its own */
    private ObjectNode describe(User user, Table table, boolean whole) {
        Snapshot snapshot = policies.accessOf(user).snapshot();
        return resources.describe(
                table,
                snapshot.findDataset(table.id().datasetId())
                        .map(Dataset::location)
                        .orElse(Dataset.DEFAULT_LOCATION),
                whole && snapshot.exists(table.id())
                        ? snapshot.timeline(table.id(), sessions.now()).physicalBytes()
                        : 0);
    }
}

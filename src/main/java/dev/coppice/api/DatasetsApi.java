package dev.coppice.api;

import dev.coppice.access.Access;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.RequestFields;
import dev.coppice.metadata.StorageOption;
import dev.coppice.metadata.User;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.DeletionService;
import dev.coppice.resource.PolicyService;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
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
@RequestMapping(Wire.ROOT + "/datasets")
final class DatasetsApi {
    private enum View {
        METADATA,
        ACL,
        FULL
    }

    private enum UpdateMode {
        UPDATE_METADATA,
        UPDATE_ACL,
        UPDATE_FULL
    }

    private final DatasetService datasets;
    private final PolicyService policies;
    private final DeletionService deletions;

    DatasetsApi(DatasetService datasets, PolicyService policies, DeletionService deletions) {
        this.deletions = deletions;
        this.datasets = datasets;
        this.policies = policies;
    }

    @GetMapping
    ObjectNode list(
            User user,
            ProjectId project,
            @RequestParam(defaultValue = "false") boolean all,
            @RequestParam(defaultValue = "") String filter,
            ListPage page) {
        Stream<Dataset> shown = datasets.list(user, project).stream()
                .filter(dataset -> (all || !dataset.id().isHidden())
                        && Labels.match(filter, dataset.labelling().labels()));
        return page.of(
                "datasetList",
                "datasets",
                shown,
                dataset -> dataset.id().dataset(),
                dataset -> describe(dataset, null)
                        .retain("kind", "id", "datasetReference", "location", "friendlyName", "labels"));
    }

    @PostMapping
    ObjectNode insert(User user, ProjectId project, @RequestBody JsonNode body) {
        RequestFields.check("Dataset", body);
        DatasetId id = Wire.datasetId(body.path("datasetReference"), project);
        Snapshot after = datasets.create(user, read(body, Dataset.of(id)), AccessLists.read(body.path("access")));
        return describe(after.dataset(id), after.policy(id));
    }

    @GetMapping("/{dataset}")
    ObjectNode get(User user, DatasetId id, @RequestParam(defaultValue = "") String datasetView) {
        return switch (Wire.choice("datasetView", datasetView, View.FULL)) {
            case METADATA -> get(user, id).without("access");
            case ACL -> get(user, id).retain("kind", "id", "etag", "datasetReference", "access");
            case FULL -> get(user, id);
        };
    }

    private ObjectNode get(User user, DatasetId id) {
        boolean owner = policies.accessOf(user).allows(Permission.DATASETS_UPDATE, id);
        return describe(datasets.get(user, id), owner ? policies.get(user, id) : null);
    }

    @RequestMapping(
            path = "/{dataset}",
            method = {RequestMethod.PATCH, RequestMethod.PUT})
    ObjectNode update(
            User user,
            DatasetId id,
            @RequestBody JsonNode body,
            @RequestHeader(name = "If-Match", required = false) @Nullable String ifMatch,
            @RequestParam(defaultValue = "") String updateMode,
            HttpMethod method) {
        RequestFields.check("Dataset", body);
        UpdateMode mode = Wire.choice("updateMode", updateMode, UpdateMode.UPDATE_FULL);
        List<Grant> grants = mode != UpdateMode.UPDATE_METADATA && body.hasNonNull("access")
                ? AccessLists.read(body.get("access"))
                : null;
        Snapshot after = datasets.update(user, id, grants, current -> {
            ObjectNode resource = describe(current, policies.get(user, id));
            Wire.checkEtag(ifMatch, resource);
            if (mode == UpdateMode.UPDATE_ACL) {
                return current;
            }
            return read(method.equals(HttpMethod.PUT) ? body : Wire.patched(resource, body), current);
        });
        return describe(after.dataset(id), after.policy(id));
    }

    @DeleteMapping("/{dataset}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(
            User user,
            DatasetId id,
            @RequestParam(defaultValue = "false") boolean deleteContents,
            @RequestHeader(name = "If-Match", required = false) @Nullable String ifMatch) {
        datasets.delete(
                user,
                id,
                deleteContents,
                current -> Wire.checkEtag(ifMatch, describe(current.dataset(), policies.get(user, id))));
    }

    @PostMapping("/{dataset}:undelete")
    ObjectNode undelete(User user, DatasetId id, InputStream stream) {
        JsonNode body = Wire.JSON.readTree(stream);
        RequestFields.check("UndeleteRequest", body);
        Snapshot after = deletions.undelete(
                user, id, Wire.timestamp(body, "deletionTime").orElse(null));
        boolean owner = new Access(user, after).allows(Permission.DATASETS_UPDATE, id);
        return describe(after.dataset(id), owner ? after.policy(id) : null);
    }

    private static Dataset read(JsonNode resource, Dataset base) {
        String location = Wire.text(resource, "location");
        return base.withLocation(location.isEmpty() ? base.location() : location)
                .withLabelling(Labels.readLabelling(resource))
                .withStorage(StorageFields.read(resource, StorageOption.OF_DATASETS, base.storage()))
                .withDefaultExpirations(
                        Wire.duration(resource, "defaultTableExpirationMs").orElse(null),
                        Wire.duration(resource, "defaultPartitionExpirationMs").orElse(null));
    }

    private static ObjectNode describe(Dataset dataset, @Nullable Policy policy) {
        ObjectNode resource = Wire.resource("dataset")
                .put("id", dataset.id().project() + ":" + dataset.id().dataset())
                .set("datasetReference", Wire.reference(dataset.id()))
                .put("location", dataset.location())
                .put("creationTime", Wire.millis(dataset.created()))
                .put("lastModifiedTime", Wire.millis(dataset.modified()))
                .put("type", "DEFAULT");
        Labels.write(dataset.labelling(), resource);
        if (dataset.defaultTableExpiration() != null) {
            resource.put(
                    "defaultTableExpirationMs",
                    Wire.number(dataset.defaultTableExpiration().toMillis()));
        }
        if (dataset.defaultPartitionExpiration() != null) {
            resource.put(
                    "defaultPartitionExpirationMs",
                    Wire.number(dataset.defaultPartitionExpiration().toMillis()));
        }
        StorageFields.write(dataset.storage(), resource);
        return Wire.tagged(policy == null ? resource : resource.set("access", AccessLists.write(policy.grants())));
    }
}

package dev.coppice.infoschema;

import dev.coppice.access.Sharing;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.infoschema.MetadataView.Qualifier;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Table;
import java.util.List;
import java.util.stream.Stream;

/** The view of the grants that are set on datasets and tables themselves. */
final class PrivilegeViews {
    private record Securable(ResourceId id, String name, String type) {}

    private record Privilege(Securable on, Grant grant) {}

    private PrivilegeViews() {}

    static List<MetadataView<?>> all() {
        return List.of(new MetadataView<>("OBJECT_PRIVILEGES", Qualifier.REGION, PrivilegeViews::privileges)
                .text("object_catalog", row -> row.on.id.projectId())
                .text("object_schema", row -> row.on.id instanceof TableId table ? table.dataset() : null)
                .text("object_name", row -> row.on.name)
                .text("object_type", row -> row.on.type)
                .text("privilege_type", row -> row.grant.role().id())
                .text("grantee", row -> row.grant.principal(row.on.id.projectId())));
    }

    /** An authorized view, routine or dataset is no grantee. */
    private static Stream<Privilege> privileges(Extent extent) {
        return Stream.concat(
                        extent.datasets().stream()
                                .map(dataset ->
                                        new Securable(dataset.id(), dataset.id().dataset(), "SCHEMA")),
                        extent.tables()
                                .map(table ->
                                        new Securable(table.id(), table.id().table(), typeOf(table))))
                .filter(on -> extent.session().accessControl().relyOn(Sharing.permissionFor(on.id), on.id))
                .flatMap(on -> extent.access().snapshot().policy(on.id).grants().stream()
                        .filter(grant -> !grant.isAuthorization())
                        .map(grant -> new Privilege(on, grant)));
    }

    private static String typeOf(Table table) {
        Definition definition = table.definition();
        return definition.hasFiles() ? "TABLE" : definition.tableType();
    }
}

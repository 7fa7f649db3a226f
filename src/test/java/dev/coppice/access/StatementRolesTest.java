package dev.coppice.access;

import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.Lease;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.Names;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.testing.Restore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every role against every kind of statement, by the rules in {@code access/statements.txt}. */
class StatementRolesTest {
    private static final String FIXTURE = """
            CREATE VIEW v AS SELECT name FROM people;
            CREATE FUNCTION f(x INT64) AS (x);
            CREATE TABLE FUNCTION tf(x INT64) AS SELECT x;
            CREATE PROCEDURE p() BEGIN SELECT 1; END;
            CREATE SNAPSHOT TABLE snap CLONE people;
            CREATE SCHEMA spare""";

    private record Rule(List<Permission> needed, String sql) {}

    private static List<Rule> rules() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/access/statements.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split("\\|", 2))
                .map(parts -> new Rule(
                        Stream.of(parts[0].split(" "))
                                .filter(name -> !name.isEmpty())
                                .map(Permission::valueOf)
                                .toList(),
                        parts[1].strip()))
                .toList();
    }

    @TestFactory
    Stream<DynamicTest> eachRoleMayRunWhatItsPermissionsAllow() throws IOException {
        Team team = new Team();
        team.warehouse.run(FIXTURE);
        Catalog catalog = team.warehouse.get(Catalog.class);
        List<User> users = Role.PREDEFINED.stream()
                .map(role -> {
                    User user = team.jobUser(Names.fold(role.name()));
                    team.grant(user, role, PROJECT);
                    return user;
                })
                .toList();
        Lease fixture = catalog.lease();
        return rules().stream()
                .map(rule -> DynamicTest.dynamicTest(rule.sql, () -> {
                    for (Role role : Role.PREDEFINED) {
                        User user = users.get(Role.PREDEFINED.indexOf(role));
                        if (rule.needed.stream().allMatch(role::has)) {
                            team.run(user, rule.sql);
                            Restore.project(catalog, fixture.snapshot(), PROJECT);
                        } else {
                            Snapshot before = catalog.snapshot();
                            team.assertDenied(user, rule.sql);
                            assertThat(catalog.snapshot()).isSameAs(before);
                        }
                    }
                    team.assertDenied(new User("stranger", false), rule.sql);
                }))
                .onClose(fixture::close);
    }
}

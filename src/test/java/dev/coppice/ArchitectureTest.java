package dev.coppice;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.tree.ParseTree;
import org.junit.jupiter.api.Test;

/** Holds the table in docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrl(Coppice.class.getProtectionDomain().getCodeSource().getLocation());

    /** From the top down. A package may use those of the rows below its own. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("server"),
            List.of("console", "api", "rpc"),
            List.of("advisor", "sample", "seed"),
            List.of("job", "infoschema", "maintenance"),
            List.of("execution"),
            List.of("resource"),
            List.of("session", "format"),
            List.of("bucket", "history"),
            List.of("engine", "access"),
            List.of("pruning", "workspace"),
            List.of("sql", "storage", "catalog"),
            List.of("metadata"),
            List.of("vector"),
            List.of("type"),
            List.of("common"));

    @Test
    void packagesUseOnlyThoseBelowThem() {
        List<String> notBelow = new ArrayList<>();
        for (List<String> layer : LAYERS) {
            notBelow.addAll(layer);
            layer.forEach(name -> forbid(
                    name,
                    notBelow.stream()
                            .filter(other -> !other.equals(name))
                            .map(ArchitectureTest::tree)
                            .toList()));
            layer.forEach(name -> forbid(name, List.of("dev.coppice")));
        }
    }

    @Test
    void everyPackageHasALayer() {
        assertThat(PRODUCT.getPackage("dev.coppice").getSubpackages().stream().map(each -> each.getRelativeName()))
                .containsExactlyInAnyOrderElementsOf(
                        LAYERS.stream().flatMap(List::stream).toList());
    }

    @Test
    void theFrontEndAndThePrunerTouchNoFilesAndNoFramework() {
        for (String name : List.of("sql", "pruning")) {
            forbid(
                    name,
                    List.of(
                            tree("storage"),
                            tree("catalog"),
                            "java.nio.file..",
                            "java.sql..",
                            "org.springframework.."));
        }
    }

    @Test
    void onlyTheFrontEndKnowsTheGrammar() {
        noClasses()
                .that()
                .resideOutsideOfPackage(tree("sql"))
                .should()
                .dependOnClassesThat(resideInAPackage("org.antlr..")
                        .or(assignableTo(ParseTree.class))
                        .or(assignableTo(Recognizer.class)))
                .check(PRODUCT);
    }

    @Test
    void noCacheIsGuavas() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.google.common.cache")
                .check(PRODUCT);
    }

    @Test
    void duckDbsInternalsAreUsedInOnePackage() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.coppice.engine.duckdb.internal", "org.duckdb")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("org[.]duckdb[.](DuckDBBindings|ScalarCallback|DuckDBNative)|.*[.]CApi")
                .orShould()
                .callMethodWhere(target(name("setAccessible")))
                .check(PRODUCT);
        noClasses()
                .that()
                .resideInAPackage("dev.coppice..")
                .and()
                .resideOutsideOfPackage(tree("engine.duckdb"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.duckdb")
                .check(PRODUCT);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.coppice.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    /** So that a search for a name finds one file. A nested class is known by its outer one. */
    @Test
    void noTwoClassesHaveTheSameName() {
        assertThat(PRODUCT.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    private static void forbid(String name, List<String> packages) {
        noClasses()
                .that()
                .resideInAPackage(tree(name))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages.toArray(String[]::new))
                .check(PRODUCT);
    }

    private static String tree(String name) {
        return "dev.coppice." + name + "..";
    }
}

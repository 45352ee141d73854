package io.jenkins.plugins.dbt;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.kohsuke.stapler.interceptor.RequirePOST;
import org.kohsuke.stapler.verb.POST;

/** Holds the code to the arrows between its packages. */
class ArchitectureTest {
    private static final String ROOT = "io.jenkins.plugins.dbt";
    private static final JavaClasses PLUGIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    /** These are what scripts/core-pom.xml compiles. */
    @Test
    void theCoreAndItsTestsKnowNothingOfJenkins() {
        String[] free = {ROOT + ".core..", ROOT + ".preview..", ROOT + ".testing.."};

        noClasses()
                .that()
                .resideInAnyPackage(free)
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "hudson..",
                                "jenkins..",
                                "io.jenkins..",
                                "org.jenkinsci..",
                                "org.jvnet..",
                                "org.kohsuke..",
                                "com.cloudbees..",
                                "jakarta..")
                        .and(resideOutsideOfPackages(free)))
                .check(new ClassFileImporter().importPackages(ROOT));
    }

    @Test
    void thePackagesOfTheCoreFormNoCycle() {
        slices().matching(ROOT + ".core.(*)..").should().beFreeOfCycles().check(PLUGIN);
    }

    @Test
    void thePackagesOfTheJenkinsSideFormNoCycle() {
        slices().matching(ROOT + ".(*)..").should().beFreeOfCycles().check(PLUGIN);
    }

    @Test
    void arrowsLeadFromJobsStepsAndPagesToTriggersAndOnToAgents() {
        String[] top = {ROOT + ".job..", ROOT + ".step..", ROOT + ".web.."};

        noClasses()
                .that()
                .resideInAnyPackage(ROOT + ".trigger..", ROOT + ".agent..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(top)
                .check(PLUGIN);
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".agent..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(ROOT + ".trigger..")
                .check(PLUGIN);
    }

    @Test
    void everyMethodThatServesAFormRequiresPost() {
        methods()
                .that()
                .haveNameMatching("do(Check|Fill|Test)[A-Z].*")
                .should()
                .beAnnotatedWith(POST.class)
                .orShould()
                .beAnnotatedWith(RequirePOST.class)
                .check(PLUGIN);
    }
}

package io.jenkins.plugins.dbt.core.command;

import io.jenkins.plugins.dbt.core.artifact.Artifact;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What each of dbt's subcommands accepts, does and writes. */
public enum Subcommand {
    BUILD("build"),
    RUN("run"),
    TEST("test"),
    SEED("seed"),
    SNAPSHOT("snapshot"),
    CLONE("clone"),
    FRESHNESS("source freshness"),
    RUN_OPERATION("run-operation"),
    RETRY("retry"),
    COMPILE("compile"),
    SHOW("show"),
    DOCS("docs generate"),
    LIST("ls"),
    PARSE("parse"),
    DEPS("deps"),
    DEBUG("debug"),
    CLEAN("clean"),
    VERSION("--version");

    private final String words;

    Subcommand(String words) {
        this.words = words;
    }

    public static Optional<Subcommand> named(String name) {
        String usual =
                switch (name) {
                    case "list" -> LIST.words;
                    case "source snapshot-freshness" -> FRESHNESS.words;
                    default -> name;
                };
        return Stream.of(values()).filter(known -> known.words.equals(usual)).findFirst();
    }

    String words() {
        return words;
    }

    /** Flags that the plugin does not know are left for dbt to judge. */
    public boolean accepts(String flag) {
        return switch (flag) {
            case Flags.SELECT, Flags.EXCLUDE, Flags.SELECTOR -> canRetry() || isOneOf(CLONE, COMPILE, SHOW, DOCS, LIST);
            case Flags.FULL_REFRESH -> isOneOf(BUILD, RUN, SEED, CLONE, COMPILE, SHOW, RETRY);
            case Flags.THREADS -> needsPackages() && this != LIST;
            case Flags.EVENT_TIME_START, Flags.EVENT_TIME_END -> isOneOf(BUILD, RUN);
            case Flags.TARGET_PATH -> needsPackages() || this == CLEAN;
            default -> this != VERSION;
        };
    }

    /** Whether it can be run for just some of the nodes that it selects. */
    boolean canRetry() {
        return isOneOf(BUILD, RUN, TEST, SEED, SNAPSHOT, FRESHNESS);
    }

    /** Whether a successful node means work done in the warehouse. */
    public boolean builds() {
        return canRetry() || isOneOf(CLONE, RUN_OPERATION, RETRY);
    }

    public boolean needsPackages() {
        return !isOneOf(DEPS, DEBUG, CLEAN, VERSION);
    }

    /** The artifacts that it writes beside the manifest. */
    public List<Artifact> results() {
        return switch (this) {
            case FRESHNESS -> List.of(Artifact.SOURCES);
            case DOCS -> List.of(Artifact.RUN_RESULTS, Artifact.CATALOG);
            case LIST, PARSE, DEPS, DEBUG, CLEAN, VERSION -> List.of();
            default -> List.of(Artifact.RUN_RESULTS);
        };
    }

    public boolean isOneOf(Subcommand... candidates) {
        return List.of(candidates).contains(this);
    }
}

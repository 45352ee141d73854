package io.jenkins.plugins.dbt.core.deployment;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.run.Reading.Remark;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A map of the file, read by its known keys. Fivetran passes over other keys, so they are only noted here. But a key
 * that is a known one misspelt or misplaced is refused, or the job would run otherwise than its author meant.
 */
final class Section {
    /** Where a map stands, with the keys that it takes there. */
    enum Kind {
        FILE(Texts.text("deployment.place.file"), "dbtVersion", "jobs"),
        JOB(
                Texts.text("deployment.place.job"),
                "name",
                "targetName",
                "timeout",
                "schedule",
                "steps",
                "timeZone",
                "catchUp",
                "overlap",
                "vars",
                "alerts"),
        ALERTS(
                Texts.text("deployment.place.alerts"),
                "channels",
                "quietFor",
                "overdueAfter",
                "retries",
                "retryDelay",
                "warnings",
                "staleSources"),
        STEP(Texts.text("deployment.place.step"), "name", "command"),
        CRON(Texts.text("deployment.place.cron"), "type", "entries"),
        INTEGRATED(
                Texts.text("deployment.place.integrated"),
                "type",
                "integrations",
                "waitFor",
                "quietPeriod",
                "longestWait");

        private final String place;
        private final List<String> keys;

        Kind(String place, String... keys) {
            this.place = place;
            this.keys = List.of(keys);
        }

        List<String> keys() {
            return keys;
        }
    }

    private final Value whole;
    private final Map<String, Value> entries;

    Section(Value whole, Kind kind, Consumer<Remark> notes) {
        this.whole = whole;
        entries = whole.entries();
        entries.forEach((key, value) -> {
            if (!kind.keys.contains(key)) {
                passOver(key, value, kind, notes);
            }
        });
    }

    /** A key without a value counts as absent. */
    Optional<Value> get(String key) {
        return Optional.ofNullable(entries.get(key)).filter(value -> !value.isNull());
    }

    Value require(String key, String refusal) {
        return Optional.ofNullable(entries.get(key)).orElseThrow(() -> whole.refusal(refusal));
    }

    private static void passOver(String key, Value value, Kind kind, Consumer<Remark> notes) {
        if (kind == Kind.FILE && value.holdsAnchors()) {
            return;
        }
        for (String known : kind.keys) {
            if (isNear(letters(key), letters(known))) {
                throw value.refusal(Texts.text("deployment.key.misspelt", key, known));
            }
        }
        for (Kind other : Kind.values()) {
            if (other.keys.contains(key) && !key.equals("name") && !key.equals("type")) {
                throw value.refusal(Texts.text("deployment.key.misplaced", key, other.place, kind.place));
            }
        }
        if (kind == Kind.ALERTS) {
            // No file from Fivetran has alerts, and one that is passed over would leave somebody untold.
            throw value.refusal(Texts.text("deployment.key.unknown", key, kind.place, String.join(", ", kind.keys)));
        }
        notes.accept(new Remark(value.line(), Texts.text("deployment.key.ignored", Value.shortened(key, 60))));
    }

    private static String letters(String key) {
        return key.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
    }

    /** Whether two words are the same but for one letter that is added, dropped or changed, or two that are swapped. */
    private static boolean isNear(String one, String other) {
        int same = 0;
        while (same < Math.min(one.length(), other.length()) && one.charAt(same) == other.charAt(same)) {
            same++;
        }
        String a = one.substring(same) + "  ";
        String b = other.substring(same) + "  ";
        return a.substring(1).equals(b)
                || a.equals(b.substring(1))
                || a.substring(1).equals(b.substring(1))
                || a.equals("" + b.charAt(1) + b.charAt(0) + b.substring(2));
    }
}

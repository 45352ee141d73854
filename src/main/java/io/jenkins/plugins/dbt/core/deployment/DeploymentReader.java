package io.jenkins.plugins.dbt.core.deployment;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.deployment.Deployment.Entry;
import io.jenkins.plugins.dbt.core.deployment.Section.Kind;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.run.Reading.Remark;
import io.jenkins.plugins.dbt.core.schedule.Durations;
import java.io.IOException;
import java.io.InputStream;
import java.text.Normalizer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads Fivetran's {@code deployment.yml} with the plugin's further keys, as docs/deployment.schema.json has them. */
public final class DeploymentReader {
    public static final List<String> FILE_NAMES = List.of("deployment.yml", "deployment.yaml");

    static final int MOST_BYTES = 512 * 1024;
    static final int MOST_JOBS = 500;
    static final int MOST_STEPS = 50;
    static final int LONGEST_NAME = 200;

    /** These two are Fivetran's, and not the profile's or a dbt job's. */
    static final String DEFAULT_TARGET = "prod";

    static final Duration DEFAULT_TIMEOUT = Duration.ofHours(24);

    private static final int MOST_NOTES = 20;

    /** As {@link DbtCommand#display} writes it, which puts a value in quotes unless it is a plain path. */
    private static final Pattern FOLDER_FLAG = Pattern.compile(" (--(?:profiles|project)-dir) (\\S+)");

    /** A set, since an alias brings the same line up again. */
    private final Set<Remark> notes = new LinkedHashSet<>();

    private DeploymentReader() {}

    /** @throws InvalidFileException for the first thing that is wrong with the file */
    public static Deployment read(InputStream file) throws IOException {
        byte[] bytes = file.readNBytes(MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw new InvalidFileException(null, Texts.text("deployment.file.tooLarge", MOST_BYTES / 1024));
        }
        return new DeploymentReader().deployment(YamlFile.read(bytes));
    }

    private Deployment deployment(Value root) {
        Section file = new Section(root, Kind.FILE, notes::add);
        file.get("dbtVersion")
                .ifPresent(version -> notes.add(new Remark(version.line(), Texts.text("deployment.file.dbtVersion"))));
        Map<String, Entry> entries = new LinkedHashMap<>();
        for (Value job :
                file.require("jobs", Texts.text("deployment.file.noJobs")).items(MOST_JOBS)) {
            Entry entry = entry(job);
            Entry earlier = entries.put(entry.name(), entry);
            if (earlier != null) {
                throw job.refusal(Texts.text("deployment.job.sameName", earlier.line(), entry.name()));
            }
        }
        return new Deployment(
                List.copyOf(entries.values()), notes.stream().limit(MOST_NOTES).toList());
    }

    private Entry entry(Value value) {
        Section job = new Section(value, Kind.JOB, notes::add);
        String name = job.require("name", Texts.text("deployment.job.noName")).as(DeploymentReader::name);
        return new Entry(
                name,
                value.line(),
                plan(job, name),
                job.get("timeout")
                        .map(timeout -> timeout.as(text -> Durations.parse(text, "timeout")))
                        .orElse(DEFAULT_TIMEOUT),
                new ScheduleReader(job, notes::add).read(),
                job.get("alerts")
                        .map(alerts -> AlertSettings.read(new Section(alerts, Kind.ALERTS, notes::add)))
                        .orElse(null));
    }

    private static String name(String written) {
        String name = Normalizer.normalize(written.replaceAll("\\h", " ").strip(), Normalizer.Form.NFC);
        if (name.isEmpty()) {
            throw new BadInputException(Texts.text("deployment.job.emptyName"));
        }
        if (name.codePointCount(0, name.length()) > LONGEST_NAME) {
            throw new BadInputException(Texts.text("deployment.job.nameTooLong", LONGEST_NAME));
        }
        if (!name.matches("[^\\p{Cc}\\p{Cs}\\u202A-\\u202E\\u2066-\\u2069\\uFFFE\\uFFFF]+")) {
            throw new BadInputException(Texts.text("deployment.job.nameWithControl"));
        }
        return name;
    }

    private Plan plan(Section job, String name) {
        String target = job.get("targetName")
                .map(value ->
                        value.as(text -> options(Dollars.literal(text), null).target()))
                .orElse(DEFAULT_TARGET);
        Options options = job.get("vars")
                .map(vars -> vars.checked(() -> options(target, vars(vars))))
                .orElseGet(() -> options(target, null));
        String none = Texts.text("deployment.job.noSteps", name);
        Value steps = job.require("steps", none);
        List<String> commands = new ArrayList<>();
        steps.items(MOST_STEPS).forEach(step -> commands.add(command(step, name, options)));
        if (commands.isEmpty()) {
            throw steps.refusal(none);
        }
        Plan plan = new Plan(String.join("\n", commands), options, false);
        steps.checked(plan::steps);
        return plan;
    }

    private static String vars(Value vars) {
        if (!vars.isMap()) {
            throw vars.refusal(Texts.text("deployment.job.varsNotAMap"));
        }
        return vars.yaml(Dollars::literal);
    }

    private static Options options(String target, @CheckForNull String vars) {
        Options options = new Options(null, null, null, target, vars, null, false);
        options.validate();
        return options;
    }

    /** A job's own form lets a command leave out the word dbt. Here that would take {@code test -f x} for one. */
    private String command(Value value, String job, Options options) {
        Section step = new Section(value, Kind.STEP, notes::add);
        String subject = step.get("name")
                .map(name -> Texts.text("deployment.step.named", Value.shortened(name.text(), 100), job))
                .orElse(Texts.text("deployment.step.unnamed", job));
        Value command = step.require("command", Texts.text("deployment.step.noCommand", subject));
        String program = command.text().split("[\\h\\v]", 2)[0];
        if (!program.equals("dbt")) {
            throw command.refusal(Texts.text("deployment.step.notDbt", subject, Value.shortened(program, 60)));
        }
        try {
            DbtCommand parsed = DbtCommand.parse(command.text()).expand(Dollars::literal);
            requireOwnFolders(parsed);
            parsed.withDefaults(options);
            return parsed.display();
        } catch (BadInputException e) {
            throw command.refusal(Texts.text("deployment.step.cannotRun", subject, e.getMessage()));
        }
    }

    /** Another folder of the agent may hold another project's profiles. */
    private static void requireOwnFolders(DbtCommand command) {
        FOLDER_FLAG.matcher(command.display()).results().forEach(flag -> {
            if (flag.group(2).matches("[/'].*|(.*/)?\\.\\.(/.*)?")) {
                throw new BadInputException(Texts.text("deployment.step.foreignFolder", flag.group(1)));
            }
        });
    }
}

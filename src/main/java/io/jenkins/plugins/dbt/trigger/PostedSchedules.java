package io.jenkins.plugins.dbt.trigger;

import com.thoughtworks.xstream.io.xml.DomReader;
import hudson.model.Failure;
import hudson.model.Item;
import hudson.model.Items;
import hudson.model.Job;
import io.jenkins.plugins.dbt.service.DbtService;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import javax.xml.transform.Source;
import javax.xml.transform.TransformerException;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import jenkins.util.xml.XMLUtils;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;

/**
 * Refuses a {@code config.xml} whose schedule would close a cycle. Jenkins passes over what a trigger or a listener
 * throws, so the job itself has to ask.
 */
public final class PostedSchedules {
    private PostedSchedules() {}

    /** Gives the XML back unread. It is checked first, since Jenkins reads it into the live job. */
    public static Source checkUpdate(Job<?, ?> job, Source posted) throws IOException {
        job.checkPermission(Item.CONFIGURE);
        try {
            StringWriter xml = new StringWriter();
            XMLUtils.safeTransform(posted, new StreamResult(xml));
            Node found = XMLUtils.parse(new StringReader(xml.toString()))
                    .getElementsByTagName(DbtScheduleTrigger.class.getName())
                    .item(0);
            if (found instanceof Element element
                    && Items.XSTREAM2.unmarshal(new DomReader(element)) instanceof DbtScheduleTrigger trigger) {
                refuseCycle(job, trigger);
            }
            return new StreamSource(new StringReader(xml.toString()));
        } catch (TransformerException | SAXException e) {
            throw new IOException(Messages.PostedSchedules_Unreadable(job.getFullName()), e);
        }
    }

    /** For a job that has just been loaded. Only one that is being made of XML is refused: any other must load. */
    public static void checkNew(Job<?, ?> job) {
        if (Items.currentlyUpdatingByXml()
                && DbtService.get().isReady()
                && DbtService.engine().ledger().jobs().named(job.getFullName()).isEmpty()) {
            DbtScheduleTrigger.on(job).ifPresent(trigger -> refuseCycle(job, trigger));
        }
    }

    private static void refuseCycle(Job<?, ?> job, DbtScheduleTrigger trigger) {
        trigger.validSchedule()
                .flatMap(schedule -> UpstreamCheck.whyCycle(job, schedule))
                .ifPresent(why -> {
                    throw new Failure(why);
                });
    }
}

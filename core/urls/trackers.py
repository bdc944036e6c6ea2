"""Analytics, beacon and advert services. A page looks the same without them, and each call counts a visit."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

# Each name stands for its subdomains too. A vendor's own site is left out if its service has another name.
_HOSTS = frozenset(
    """
    google-analytics.com analytics.google.com googletagmanager.com googletagservices.com doubleclick.net
    googlesyndication.com googleadservices.com adservice.google.com adtrafficquality.google 2mdn.net
    fundingchoicesmessages.google.com app-measurement.com
    stats.wp.com pixel.wp.com stats.wordpress.com pubmine.com px.srvcs.tumblr.com
    pixel.facebook.com analytics.twitter.com ads-twitter.com analytics.tiktok.com ct.pinterest.com
    log.pinterest.com ads.linkedin.com snap.licdn.com alb.reddit.com sc-static.net tr.snapchat.com
    bat.bing.com clarity.ms c.bing.com dc.services.visualstudio.com
    analytics.yahoo.com ads.yahoo.com mc.yandex.ru mc.yandex.com an.yandex.ru top-fwz1.mail.ru
    counter.yadro.ru counter.rambler.ru hm.baidu.com zz.bdstatic.com push.zhanzhang.baidu.com pos.baidu.com
    cnzz.com 51.la wcs.naver.net counter.fc2.com xiti.com
    scorecardresearch.com quantserve.com quantcount.com imrworldwide.com chartbeat.net static.chartbeat.com
    cdn.parsely.com p1.parsely.com c.statcounter.com secure.statcounter.com sitemeter.com
    histats.com static.getclicky.com in.getclicky.com secure.gaug.es ioam.de met.vgwort.de hit.gemius.pl
    static.hotjar.com script.hotjar.com in.hotjar.com hotjar.io script.crazyegg.com cdn.mouseflow.com
    edge.fullstory.com rs.fullstory.com cdn.inspectlet.com cdn.heapanalytics.com
    cdn.segment.com api.segment.io api.mixpanel.com api-js.mixpanel.com cdn.mxpnl.com
    api.amplitude.com api2.amplitude.com cdn.amplitude.com i.posthog.com
    cloudflareinsights.com vercel-insights.com va.vercel-scripts.com cdn.usefathom.com gc.zgo.at
    simpleanalyticscdn.com cloud.umami.is matomo.cloud
    nr-data.net js-agent.newrelic.com ingest.sentry.io ingest.us.sentry.io ingest.de.sentry.io
    notify.bugsnag.com sessions.bugsnag.com browser-intake-datadoghq.com go-mpulse.net rum-static.pingdom.net
    omtrdc.net 2o7.net demdex.net everesttech.net hs-analytics.net track.hubspot.com hsadspixel.net
    munchkin.marketo.net pi.pardot.com bluekai.com krxd.net crwdcntrl.net rlcdn.com agkn.com id5-sync.com
    amazon-adsystem.com adnxs.com adsrvr.org criteo.net static.criteo.com bidder.criteo.com gum.criteo.com
    rubiconproject.com ads.pubmatic.com openx.net casalemedia.com indexww.com smartadserver.com adform.net
    bidswitch.net 3lift.com lijit.com contextweb.com serving-sys.com moatads.com adsafeprotected.com
    cdn.doubleverify.com cdn.taboola.com trc.taboola.com widgets.outbrain.com log.outbrain.com
    jsc.mgid.com contextual.media.net a.teads.tv d.adroll.com s.adroll.com scripts.mediavine.com
    ads.adthrive.com ezoic.net ezojs.com cdn.carbonads.com carbonads.net srv.buysellads.com s3.buysellads.com
    media.ethicalads.io server.ethicalads.io s.skimresources.com cdn.viglink.com resources.infolinks.com
    popads.net referrer.disqus.com disqusads.com
    """.split()  # noqa: SIM905
)
# These hosts also serve what readers see. A path stands for itself and what is below it.
_PATHS = {
    "facebook.com": ("/tr",),
    "connect.facebook.net": ("/signals", "/en_US/fbevents.js"),
    "google.com": ("/pagead", "/ads", "/ccm/collect", "/gen_204"),
    "play.google.com": ("/log",),
    "youtube.com": ("/api/stats", "/ptracking", "/pagead", "/youtubei/v1/log_event", "/generate_204"),
    "youtube-nocookie.com": ("/api/stats", "/ptracking", "/youtubei/v1/log_event", "/generate_204"),
    "blogger.com": ("/tracker",),
    "blogger.googleusercontent.com": ("/tracker",),
    "syndication.twitter.com": ("/i/jot",),
    "t.co": ("/i/adsct",),
    "redditstatic.com": ("/ads",),
    "s.pinimg.com": ("/ct",),
    "plausible.io": ("/js", "/api/event"),
    "goatcounter.com": ("/count",),
    "statcounter.com": ("/counter",),
    "vk.com": ("/rtrg",),
    "yandex.ru": ("/ads",),
}
_ORIGIN_AND_PATH = re.compile(r"([^/?#]*+//[^/?#]*+)([^?#]*+)")


def is_tracker(url: str) -> bool:
    """Whether the URL belongs to a well-known service. Words in a site's own paths prove nothing."""
    if not (parts := _ORIGIN_AND_PATH.match(url)):
        return False
    return f"{parts[2]}/".startswith(_tracking_paths(parts[1]))


@lru_cache(maxsize=4096)
def _tracking_paths(origin: str) -> tuple[str, ...]:
    """How the paths of this origin's trackers begin."""
    try:
        labels = (urlsplit(origin).hostname or "").rstrip(".").split(".")[-8:]
    except ValueError:
        return ()
    domains = [".".join(labels[start:]) for start in range(len(labels))]
    if not _HOSTS.isdisjoint(domains):
        return ("/",)
    return tuple(f"{path}/" for domain in domains for path in _PATHS.get(domain, ()))

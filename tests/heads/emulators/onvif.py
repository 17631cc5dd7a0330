"""An ONVIF camera on loopback, written from the specification. It reports MOVING for ever."""

import base64
import hashlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from xml.etree import ElementTree

from tests.heads.emulators.motor import Motor

PASSWORD = "s3cr3t/p@ss"
DEVICE, MEDIA = (f"http://www.onvif.org/ver10/{each}/wsdl" for each in ("device", "media"))
PTZ = "http://www.onvif.org/ver20/ptz/wsdl"
ENVELOPE = (
    '<s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope" '
    'xmlns:t="http://www.onvif.org/ver10/schema" xmlns:ter="http://www.onvif.org/ver10/error">'
    "<s:Body>{}</s:Body></s:Envelope>"
)
FAULT = (
    "<s:Fault><s:Code><s:Value>s:Sender</s:Value><s:Subcode><s:Value>ter:{0}</s:Value></s:Subcode>"
    '</s:Code><s:Reason><s:Text xml:lang="en">{0}</s:Text></s:Reason></s:Fault>'
)


class OnvifCamera:
    """It is its own wire. Pan spans ±170°, and tilt −30° to 90°."""

    number = 0

    def __init__(self):
        self.device, self.motors = self, [Motor(1 / 170), Motor(1 / 60, -0.5)]
        self._server = None

    def plug(self):
        camera = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = self.rfile.read(int(self.headers["Content-Length"]))
                body = camera.answer(ElementTree.fromstring(request), self.path)
                self.send_response(400 if body.startswith("<s:Fault") else 200)
                self.send_header("Content-Type", "application/soap+xml")
                self.end_headers()
                self.wfile.write(ENVELOPE.format(body).encode())

            def log_message(self, *_):
                pass

        self._server = HTTPServer(("127.0.0.1", self.number), Handler)
        self.number = self._server.server_port
        Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def unplug(self):
        if self._server:
            self._server.shutdown()
            self._server.server_close()
            self._server = None

    def answer(self, envelope, path):
        request = envelope.find("{*}Body")[0]
        space, name = request.tag[1:].split("}")
        if name != "GetSystemDateAndTime" and not _logged_in(envelope):
            return FAULT.format("NotAuthorized")
        if space == PTZ and (path != "/ptz" or request.findtext("{*}ProfileToken") != "turning"):
            return FAULT.format("NoPTZProfile")
        content = getattr(self, f"on_{name.lower()}")(request)
        if content is None:
            return FAULT.format("InvalidPosition")
        return f'<{name}Response xmlns="{space}">{content}</{name}Response>'

    def on_getsystemdateandtime(self, _):
        return (
            "<SystemDateAndTime><t:DateTimeType>Manual</t:DateTimeType>"
            "<t:DaylightSavings>false</t:DaylightSavings><t:UTCDateTime><t:Time><t:Hour>0</t:Hour>"
            "<t:Minute>0</t:Minute><t:Second>0</t:Second></t:Time><t:Date><t:Year>2001</t:Year>"
            "<t:Month>1</t:Month><t:Day>1</t:Day></t:Date></t:UTCDateTime></SystemDateAndTime>"
        )

    def on_getservices(self, _):
        return "".join(
            f"<Service><Namespace>{space}</Namespace>"
            f"<XAddr>http://127.0.0.1:{self.number}/{path}</XAddr>"
            "<Version><t:Major>2</t:Major><t:Minor>0</t:Minor></Version></Service>"
            for space, path in ((DEVICE, "device"), (MEDIA, "media"), (PTZ, "ptz"))
        )

    def on_getprofiles(self, _):
        return (
            '<Profiles token="still"><t:Name>a</t:Name></Profiles>'
            '<Profiles token="turning"><t:Name>b</t:Name><t:PTZConfiguration token="c">'
            "<t:Name>c</t:Name><t:UseCount>1</t:UseCount><t:NodeToken>n</t:NodeToken>"
            "</t:PTZConfiguration></Profiles>"
        )

    def on_getstatus(self, _):
        x, y = (motor.position for motor in self.motors)
        return (
            f'<PTZStatus><t:Position><t:PanTilt x="{x}" y="{y}"/></t:Position><t:MoveStatus>'
            "<t:PanTilt>MOVING</t:PanTilt></t:MoveStatus>"
            "<t:UtcTime>2001-01-01T00:00:00Z</t:UtcTime></PTZStatus>"
        )

    def on_absolutemove(self, request):
        place = request.find(".//{*}PanTilt").attrib
        goals = float(place["x"]), float(place["y"])
        if max(map(abs, goals)) > 1 or not place["space"].endswith("/PositionGenericSpace"):
            return None
        for motor, goal in zip(self.motors, goals, strict=True):
            motor.change(goal=goal)
        return ""

    def on_stop(self, _):
        for motor in self.motors:
            motor.change(goal=motor.position)
        return ""


def _logged_in(envelope):
    """Check the WS-Security digest, and that it was made by this camera's wrong clock."""
    nonce, created, digest = (
        envelope.findtext(f".//{{*}}{name}", "") for name in ("Nonce", "Created", "Password")
    )
    expected = hashlib.sha1(base64.b64decode(nonce) + (created + PASSWORD).encode()).digest()
    return created.startswith("2001") and base64.b64decode(digest) == expected

"""A browser tab without the browser: it speaks Streamlit's protocol over the websocket."""

import json
import time

import httpx
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

_PATIENCE_SECONDS = 90


class Tab:
    def __init__(self, url, headers=None, resume=None):
        self.socket = connect(
            url.replace("http", "ws", 1) + "/_stcore/stream",
            origin=url,
            additional_headers=headers,
            subprotocols=["streamlit", "none", resume] if resume else None,
            max_size=None,
            ping_interval=None,
            proxy=None,
        )
        self.elements, self.pages, self.page, self.session = {}, {}, None, None
        self.tabs, self._states = [], {}
        self._url, self._headers = url, headers

    def __enter__(self):
        self.socket.__enter__()
        return self

    def __exit__(self, *failure):
        self.socket.__exit__(*failure)

    def open(self, path="", page_hash=""):
        """As by a direct link. `page` is then the path of the page that was really shown."""
        self.elements, self.tabs = {}, []
        self._run(ClientState(page_name=path, page_script_hash=page_hash))
        return self

    def hold(self, label, **value):
        """A change that reaches the server together with the next."""
        widget = self.find(label)[0]
        self._states[widget.id] = WidgetState(id=widget.id, **value)

    def set(self, label, **value):
        """Returns the seconds until the answer came, and until everything had."""
        widget, fragment = self.find(label)
        self.hold(label, **value)
        state = ClientState(page_script_hash=self.pages[self.page], fragment_id=fragment)
        state.widget_states.widgets.extend(self._states.values())
        if any("trigger" in kind for kind in value):
            del self._states[widget.id]
        return self._run(state)

    def enter(self, age, sex, stage, site):
        for label, option in (("Sex", sex.title()), ("Stage", stage), ("Site", site.title())):
            self.set(label, string_array_value={"data": [option]})
        return self.set("Age", string_value=str(age))

    def find(self, label):
        return next(
            found
            for found in self.elements.values()
            if "id" in found[0].DESCRIPTOR.fields_by_name
            and str(getattr(found[0], "label", "")).startswith(label)
        )

    def upload(self, label, name, data):
        """Returns the seconds until the page had dealt with the file."""
        asked = {"request_id": "1", "file_names": [name], "session_id": self.session}
        self.socket.send(BackMsg(file_urls_request=asked).SerializeToString())
        while not (places := self._receive().file_urls_response.file_urls):
            pass
        with httpx.Client(base_url=self._url, headers=self._headers, trust_env=False) as client:
            token = client.get("/_stcore/health").cookies["_streamlit_xsrf"]
            cookies = [client.headers.get("Cookie"), f"_streamlit_xsrf={token}"]
            headers = {"X-Xsrftoken": token, "Cookie": "; ".join(filter(None, cookies))}
            client.put(
                places[0].upload_url,
                files={"file": (name, data)},
                headers=headers,
                timeout=_PATIENCE_SECONDS,
            ).raise_for_status()
        file = {"name": name, "size": len(data), "file_id": places[0].file_id}
        return self.set(label, file_uploader_state_value={"uploaded_file_info": [file]})[1]

    def download_link(self, label):
        asked = {"deferred_file": {"file_id": self.find(label)[0].deferred_file_id}}
        asked |= {"request_id": "1", "session_id": self.session}
        self.socket.send(BackMsg(backend_operation_request=asked).SerializeToString())
        while not (link := self._receive().backend_operation_response.deferred_file.url):
            pass
        return link

    def component(self, name):
        """The data that one of Oncurve's components was last sent."""
        found = [e for e, _ in self.elements.values() if getattr(e, "component_name", "") == name]
        return json.loads(found[-1].bytes or found[-1].json)

    @property
    def text(self):
        bodies = (str(getattr(element, "body", "")) for element, _ in self.elements.values())
        return "\n".join(bodies).replace("\\", "")

    def _receive(self):
        return ForwardMsg.FromString(self.socket.recv(_PATIENCE_SECONDS))

    def _run(self, state):
        start, answered = time.perf_counter(), None
        self.socket.send(BackMsg(rerun_script=state).SerializeToString())
        while True:
            message = self._receive()
            kind = message.WhichOneof("type")
            if kind == "new_session":
                self.session = message.new_session.initialize.session_id
            elif kind == "navigation":
                self.pages = {
                    p.url_pathname: p.page_script_hash for p in message.navigation.app_pages
                }
                shown = message.navigation.page_script_hash
                self.page = next(path for path, own in self.pages.items() if own == shown)
            elif kind == "delta" and message.delta.add_block.HasField("tab"):
                self.tabs.append(message.delta.add_block.tab.label)
            elif kind == "delta" and message.delta.HasField("new_element"):
                wrapper = message.delta.new_element
                element = getattr(wrapper, wrapper.WhichOneof("type"))
                place = tuple(message.metadata.delta_path)
                self.elements[place] = element, message.delta.fragment_id
                if getattr(element, "component_name", "") == "oncurve_result":
                    answered = time.perf_counter() - start
            elif (
                kind == "script_finished"
                and message.script_finished != message.FINISHED_EARLY_FOR_RERUN
            ):
                return answered, time.perf_counter() - start
